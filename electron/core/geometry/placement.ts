import { FiducialError } from '../../contract/errors.ts';
import type { Geometry, Point, Shape } from '../../contract/recipe.ts';
import type { Placement, Vector } from '../native/module.ts';

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const scaled = (v: Vector, factor: number): Vector => [v[0] * factor, v[1] * factor, v[2] * factor];
const sum = (...terms: Vector[]): Vector => terms.reduce((a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]]);

/** The detector's axes 1 and 2 and its normal, in the laboratory: the columns of pyFAI's rotation. */
function detectorAxes({ rot1, rot2, rot3 }: Geometry): [Vector, Vector, Vector] {
  const [c1, c2, c3] = [Math.cos(rot1), Math.cos(rot2), Math.cos(rot3)];
  const [s1, s2, s3] = [Math.sin(rot1), Math.sin(rot2), Math.sin(rot3)];
  return [
    [c2 * c3, c2 * s3, s2],
    [c3 * s1 * s2 - c1 * s3, c1 * c3 + s1 * s2 * s3, -c2 * s1],
    [-(c1 * c3 * s2 + s1 * s3), c3 * s1 - c1 * s2 * s3, c1 * c2],
  ];
}

export function requireFittingShape({ shape, source, detector }: Geometry, [rows, columns]: Shape): void {
  if (!shape || (shape[0] === rows && shape[1] === columns)) return;
  throw new FiducialError(
    'shape-mismatch',
    `${source}: describes a detector${detector ? ` (${detector})` : ''} of ${shape[0]} × ${shape[1]} pixels, ` +
      `but the frames are ${rows} × ${columns} (rows × columns).`,
  );
}

/** Where the pixels of an array in file order lie. The orientation is applied here and nowhere else. */
export function placementOf(geometry: Geometry, [rows, columns]: Shape): Placement {
  const { distance, poni1, poni2, pixel1, pixel2, orientation } = geometry;
  const [axis1, axis2, normal] = detectorAxes(geometry);
  const rowsReversed = orientation === 1 || orientation === 2;
  const columnsReversed = orientation === 1 || orientation === 4;
  const along1 = (rowsReversed ? rows - 0.5 : 0.5) * pixel1 - poni1;
  const along2 = (columnsReversed ? columns - 0.5 : 0.5) * pixel2 - poni2;
  return {
    firstPixel: sum(scaled(axis1, along1), scaled(axis2, along2), scaled(normal, distance)),
    rowStep: scaled(axis1, rowsReversed ? -pixel1 : pixel1),
    columnStep: scaled(axis2, columnsReversed ? -pixel2 : pixel2),
    distance,
    rows,
    columns,
  };
}

/** The scattering angle at a pixel's centre. */
export function twoThetaAt({ firstPixel, rowStep, columnStep }: Placement, row: number, column: number): number {
  const [up, across, along] = sum(firstPixel, scaled(rowStep, row), scaled(columnStep, column));
  return Math.atan2(Math.hypot(up, across), along);
}

/** Where a ray from the sample meets the detector's plane, or undefined if it points away from it. */
export function pointOfRay(placement: Placement, twoTheta: number, azimuth: number): Point | undefined {
  const { firstPixel, rowStep, columnStep } = placement;
  const stepsAlong = (step: Vector, position: Vector): number => dot(position, step) / dot(step, step);
  const foot = sum(firstPixel, ...[rowStep, columnStep].map((step) => scaled(step, -stepsAlong(step, firstPixel))));
  const sine = Math.sin(twoTheta);
  const ray: Vector = [sine * Math.sin(azimuth), sine * Math.cos(azimuth), Math.cos(twoTheta)];
  const towardsPlane = dot(ray, foot) / dot(foot, foot);
  if (towardsPlane <= 0) return undefined;
  const offset = sum(scaled(ray, 1 / towardsPlane), scaled(firstPixel, -1));
  return { row: stepsAlong(rowStep, offset) + 0.5, column: stepsAlong(columnStep, offset) + 0.5 };
}
