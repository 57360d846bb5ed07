import type { Geometry, Recipe, Shape } from '../../contract/recipe.ts';
import { native, type Distortion } from '../native/module.ts';
import { placementOf } from './placement.ts';

/** 1 at the foot of the normal or, if absolute, in steradians. */
export function solidAngleMap(
  geometry: Geometry,
  shape: Shape,
  absolute: boolean,
  distortion?: Distortion,
): Float32Array {
  const into = new Float32Array(shape[0] * shape[1]);
  const factor = absolute ? (geometry.pixel1 * geometry.pixel2) / geometry.distance ** 2 : 1;
  native.fillSolidAngle({ placement: placementOf(geometry, shape, distortion), factor, into });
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
