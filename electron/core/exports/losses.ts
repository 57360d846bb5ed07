// How far a receiver's pixels lie from ours, for each thing that its format cannot hold.
import type { Geometry } from '../../model/geometry/geometry.ts';
import type { Point } from '../../model/recipe.ts';
import type { Distortion, Placement } from '../base/native/geometry.ts';
import { flattenMask } from '../correct/painting/compose.ts';
import { placementOf } from '../instrument/placement/placement.ts';
import { holds, panelAt, positionAt } from '../instrument/placement/positions.ts';
import { lengthOf, stepped, type Vector } from '../../model/geometry/vector.ts';
import { writeTiff } from './image-files.ts';
import { negligible, type PlannedExport } from './planned-export.ts';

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
  const panels = placement.hasFreePanels ? placement.modules : [placement.plane, ...placement.modules];
  const grid = panels.flatMap(({ top, left, height, width }) =>
    along(top, height).flatMap((row) => along(left, width).map((column) => ({ row, column }))),
  );
  if (!placement.distortion) return grid;
  // The four pixels round that corner.
  const { row, column } = mostDisplaced(placement.distortion, placement);
  const before = (index: number): number[] => [index, Math.max(0, index - 1)];
  const around = before(row).flatMap((i) => before(column).map((j) => ({ row: i, column: j })));
  const isPlaced = (point: Point): boolean => !placement.hasFreePanels || panels.some((panel) => holds(panel, point));
  return [...grid, ...around.filter(isPlaced)];
}

/** The largest distance between our position of a pixel and theirs, in units of that pixel's shorter side. */
export function largestError(ours: Placement, theirs: (row: number, column: number) => Vector): number {
  return probesOf(ours).reduce((most, { row, column }) => {
    const difference = stepped(positionAt(ours, row, column), theirs(row, column), -1, [0, 0, 0], 0);
    const { rowStep, columnStep } = panelAt(ours, { row, column });
    // A table may give a pixel no place.
    return Math.max(most, lengthOf(difference) / Math.min(lengthOf(rowStep), lengthOf(columnStep)) || 0);
  }, 0);
}

const features = {
  modules: { what: "the modules' refined positions", without: { modules: [] } },
  freePanels: { what: "the panels' own poses", without: { modules: [], hasFreePanels: false } },
  distortion: { what: 'the distortion', without: { distortion: undefined } },
  parallax: { what: 'the parallax correction', without: { parallax: undefined } },
} satisfies Record<string, { what: string; without: Partial<Placement> }>;
export type Feature = keyof typeof features;

/** How far the pixels move if that feature is merely left out. */
export function shiftWithout({ content }: PlannedExport, geometry: Geometry, feature: Feature): number {
  const placement = placementOf(geometry, content.shape, content.distortion);
  const theirs = { ...placement, ...features[feature].without };
  return largestError(placement, (row, column) => positionAt(theirs, row, column));
}

/** In words. */
export const featuresThatMove = (planned: PlannedExport, geometry: Geometry, names: Feature[]): string[] =>
  names
    .filter((name) => name === 'freePanels' || shiftWithout(planned, geometry, name) > negligible)
    .map((name) => features[name].what);

/** For a receiver that has the whole detector turned or mirrored about the beam. */
export function loseAzimuth(
  planned: PlannedExport,
  geometry: Geometry,
  what: string,
  move: (position: Vector) => Vector,
): void {
  const placement = placementOf(geometry, planned.content.shape, planned.content.distortion);
  planned.lose(
    `${what}; 2θ is kept`,
    largestError(placement, (row, column) => move(positionAt(placement, row, column))),
  );
}

export function loseMaps(planned: PlannedExport, ...roles: ('dark' | 'flat')[]): void {
  for (const role of roles) if (planned.content[role]) planned.omit(`the ${role}`);
}

/** For a receiver that takes only shapes, and not so many. The whole mask goes beside them, for whatever can use it. */
export function loseSmallPatches(planned: PlannedExport, mask: Uint8Array, pixels: number): void {
  if (pixels === 0) return;
  planned.omit(
    `${pixels} masked pixels in the smallest patches, which are more shapes than ${planned.receiver} can use`,
  );
  planned.add('wholeMask', 'mask.tif', (file) => writeTiff(file, planned.content.shape, flattenMask(mask)));
}
