import type { Geometry } from '../../../model/geometry/geometry.ts';
import type { Recipe, Shape } from '../../../model/recipe.ts';
import { native } from '../../base/native/addon.ts';
import type { Areas, Distortion } from '../../base/native/geometry.ts';
import { placementOf } from './placement.ts';

/** In steradians or, if not absolute, 1 for a pixel of the detector's size at the foot of its plane's normal. */
export function solidAngleMap(
  geometry: Geometry,
  shape: Shape,
  absolute: boolean,
  distortion?: Distortion,
  areas: Areas = { withArea: true, withSizes: true },
): Float32Array {
  const into = new Float32Array(shape[0] * shape[1]);
  const placement = placementOf(geometry, shape, distortion);
  const { pixelSize, distance } = placement.plane;
  const factor = absolute ? (pixelSize[0] * pixelSize[1]) / distance ** 2 : 1;
  native.fillSolidAngle({ placement, factor, ...areas, into });
  return into;
}

export function polarizationMap(
  geometry: Geometry,
  shape: Shape,
  { factor, axisOffset }: Omit<Recipe['polarization'], 'enabled'>,
  distortion?: Distortion,
): Float32Array {
  const into = new Float32Array(shape[0] * shape[1]);
  native.fillPolarization({ placement: placementOf(geometry, shape, distortion), factor, axisOffset, into });
  return into;
}
