// How far a receiver's pixels lie from ours, for each thing that its format cannot hold.
import type { Geometry, Point } from '../../contract/recipe.ts';
import { placementOf } from '../geometry/placement.ts';
import { positionAt } from '../geometry/positions.ts';
import { lengthOf, stepped } from '../geometry/vector.ts';
import type { Distortion, Placement, Vector } from '../native/geometry.ts';
import type { Draft } from './draft.ts';

const probesOnAnAxis = 33;

function mostDisplaced({ row, column }: Distortion, { rows, columns }: Placement): Point {
  let [most, at] = [0, 0];
  for (let corner = 0; corner < row.length; corner++) {
    const size = (row[corner] ?? 0) ** 2 + (column[corner] ?? 0) ** 2;
    if (size > most) [most, at] = [size, corner];
  }
  return { row: Math.min(Math.floor(at / (columns + 1)), rows - 1), column: Math.min(at % (columns + 1), columns - 1) };
}

/** Pixels on a grid over each panel, with its corners, where a rigid motion is largest. */
function probesOf(placement: Placement): Point[] {
  const along = (start: number, length: number): number[] =>
    Array.from({ length: probesOnAnAxis }, (_, i) => start + Math.round((i * (length - 1)) / (probesOnAnAxis - 1)));
  const grid = [placement.plane, ...placement.modules].flatMap(({ top, left, height, width }) =>
    along(top, height).flatMap((row) => along(left, width).map((column) => ({ row, column }))),
  );
  if (!placement.distortion) return grid;
  // The four pixels round that corner.
  const { row, column } = mostDisplaced(placement.distortion, placement);
  const before = (index: number): number[] => [index, Math.max(0, index - 1)];
  return [...grid, ...before(row).flatMap((i) => before(column).map((j) => ({ row: i, column: j })))];
}

/** The largest distance between our position of a pixel and theirs, in units of a pixel's shorter side. */
export function largestError(ours: Placement, theirs: (row: number, column: number) => Vector): number {
  const pixel = Math.min(lengthOf(ours.rowStep), lengthOf(ours.columnStep));
  return probesOf(ours).reduce((most, { row, column }) => {
    const difference = stepped(positionAt(ours, row, column), theirs(row, column), -1, [0, 0, 0], 0);
    return Math.max(most, lengthOf(difference) / pixel);
  }, 0);
}

const features = {
  modules: { what: "the modules' refined positions", without: { modules: [] } },
  distortion: { what: 'the distortion', without: { distortion: undefined } },
  parallax: { what: 'the parallax correction', without: { parallax: undefined } },
} satisfies Record<string, { what: string; without: Partial<Placement> }>;

export function loseFeatures(draft: Draft, geometry: Geometry, ...names: (keyof typeof features)[]): void {
  const placement = placementOf(geometry, draft.calibration.shape, draft.calibration.distortion);
  for (const { what, without } of names.map((name) => features[name])) {
    const theirs = { ...placement, ...without };
    draft.lose(
      what,
      largestError(placement, (row, column) => positionAt(theirs, row, column)),
    );
  }
}

/** For a receiver that has the whole detector turned or mirrored about the beam. */
export function loseAzimuth(draft: Draft, geometry: Geometry, what: string, move: (position: Vector) => Vector): void {
  const placement = placementOf(geometry, draft.calibration.shape, draft.calibration.distortion);
  draft.lose(
    `${what}; 2θ is kept`,
    largestError(placement, (row, column) => move(positionAt(placement, row, column))),
  );
}

export function loseMaps(draft: Draft, ...roles: ('dark' | 'flat')[]): void {
  for (const role of roles) if (draft.calibration[role]) draft.omit(`the ${role}`);
}
