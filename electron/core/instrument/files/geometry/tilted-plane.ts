import type { Geometry } from '../../../../model/geometry/geometry.ts';
import { poseOf, turnedAbout } from '../../../../model/geometry/motions.ts';
import { stepped, type Vector } from '../../../../model/geometry/vector.ts';
import type { Shape } from '../../../../model/recipe.ts';
import { faultIn } from '../faults.ts';
import type { PixelSize } from '../pixel-size.ts';
import { checkedGeometry } from './described.ts';

/** A flat detector as FIT2D and GSAS-II describe it. Lengths are in metres, and angles in degrees. */
export interface TiltedPlane {
  /** Along the beam. */
  directDistance: number;
  /** Of the beam, from the outer corner of the first pixel: along rows, then along columns. */
  centre: [number, number];
  tilt: number;
  /** The azimuth towards which the plane leans away from the sample. */
  towards: number;
  /** Then the whole detector is turned about the beam, which adds this to every azimuth. */
  turn?: number;
  pixelSize: PixelSize;
  wavelength: number | null;
  shape?: Shape;
  /** The values are for the rows in reverse order. */
  isFlipped: boolean;
  spline?: string;
}

export const radians = (degrees: number): number => (degrees * Math.PI) / 180;

export function tiltedGeometry(plane: TiltedPlane, file: string): Geometry {
  const { directDistance, centre, tilt, towards, turn = 0, pixelSize, wavelength, shape, isFlipped, spline } = plane;
  if (Math.abs(tilt) >= 90) throw faultIn(file, `has a tilt of ${tilt}°, at which the beam never meets the detector`);
  const hinge: Vector = [Math.cos(radians(towards)), -Math.sin(radians(towards)), 0];
  const placed = (axis: Vector): Vector =>
    turnedAbout([0, 0, 1], -radians(turn), turnedAbout(hinge, radians(tilt), axis));
  const axes: [Vector, Vector, Vector] = [placed([1, 0, 0]), placed([0, 1, 0]), placed([0, 0, 1])];
  const origin = stepped([0, 0, directDistance], axes[0], -centre[0], axes[1], -centre[1]);
  const detector = { shape, pixelSize, orientation: isFlipped ? 2 : 3, spline };
  return checkedGeometry({ detector, pose: poseOf(origin, axes), beam: { wavelength }, source: file }, file);
}
