// FIT2D and GSAS-II describe a plane alike: by the beam's spot, and a tilt about one axis through it.
import { FiducialError } from '../../model/errors.ts';
import { fit2dOf, type Fit2d } from '../../model/geometry/fit2d.ts';
import { withRowsFlipped, type Poni } from '../../model/geometry/poni.ts';
import { plainGeometry, type PlainGeometry } from './plain-geometry.ts';
import type { PlannedExport } from './planned-export.ts';

export interface TiltedValues extends PlainGeometry {
  values: Fit2d;
  /** What such a tilt adds to rot3, in radians. It is taken off every azimuth. */
  turn: number;
}

export function tiltedValuesOf(
  { content: { shape }, receiver }: PlannedExport,
  source: Poni,
  isFlipped: boolean,
): TiltedValues {
  const plain = plainGeometry(isFlipped ? withRowsFlipped(source) : source, shape);
  const values = fit2dOf(plain.geometry, shape);
  if (values.tilt >= 90) {
    throw new FiducialError('bad-option', `${receiver} needs the direct beam to meet the plane of the detector.`);
  }
  const { rot1, rot2, rot3 } = plain.geometry;
  const implied = Math.asin((Math.sin(rot1) * Math.sin(rot2)) / (1 + Math.cos(rot1) * Math.cos(rot2)));
  return { ...plain, values, turn: implied - rot3 };
}
