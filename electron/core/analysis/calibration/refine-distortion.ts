import type { FittedField } from '../../../model/geometry/detector.ts';
import { note, type Notice } from '../../../model/notice.ts';
import { distortionWith } from '../../instrument/distortion/fitted-field.ts';
import { undistorted } from '../../instrument/placement/positions.ts';
import type { Solution } from './determined.ts';
import { fitField, leftOutOfRigid, type LeftOut } from './field.ts';
import { measurePoints, type FittedPoint, type Grid } from './refine.ts';
import type { RingFinder } from './rings/ring-points.ts';
import { excessOf, stretchesOf } from './stretches.ts';
import type { Exposure } from './unknowns.ts';

export interface Straightened extends LeftOut {
  field: FittedField;
  /** With the field added to the grid's own distortion. */
  grid: Grid;
  points: FittedPoint[];
}

const intervals = { trial: 3, whole: 11 };
/** Of the misses of left-out stretches: what a field must take away to be kept, and to be offered unasked. */
const leastGain = { kept: 0.1, offered: 0.25 };
/** In pixels. */
const leastWorthMending = 0.03;

/**
 * The pose stays that of the rigid fit, so the field is the least that the rings need.
 * Undefined unless it predicts the stretches that it was not fitted to clearly better than the pose alone.
 */
export async function straighten(
  grid: Grid,
  solution: Solution,
  finders: RingFinder[],
  signal?: AbortSignal,
): Promise<Straightened | undefined> {
  const { shape } = grid;
  const [rows, columns] = shape;
  const rigid = leftOutOfRigid(solution);
  const first = await fitField(solution, shape, intervals.whole / 2, signal);
  if (!(first.pixels < rigid.pixels)) return undefined;

  // Through a first field, the rings show where they were too far off to be found, and their points are weighed fairly.
  const through = { ...grid, distortion: distortionWith(first.field, shape, grid.distortion) };
  const exposures: Exposure[] = [];
  for (const [index, geometry] of solution.geometries.entries()) {
    const points = (await finders[index]?.through(through.distortion).find(geometry, 'fine')) ?? [];
    exposures.push({ geometry, offset: null, points });
  }
  const own = { rows, columns, distortion: distortionWith(first.field, shape) };
  const points = measurePoints(through, exposures).map((fitted) => {
    const { point } = fitted;
    const moved = undistorted(own, point);
    const taken = (moved.row - point.row) * point.normalRow + (moved.column - point.column) * point.normalColumn;
    return { ...fitted, taken, slopes: [], columns: [] };
  });
  const { field, ...leftOut } = await fitField({ ...solution, size: 0, points }, shape, intervals.whole, signal);
  if (!(leftOut.pixels < (1 - leastGain.kept) * rigid.pixels)) return undefined;
  const straight = { ...grid, distortion: distortionWith(field, shape, grid.distortion) };
  return { ...leftOut, field, grid: straight, points: measurePoints(straight, exposures) };
}

/** Says so if a rough field predicts the rings clearly better. */
export async function offerOfField({ shape }: Grid, solution: Solution, rigid: LeftOut): Promise<Notice[]> {
  if (rigid.pixels < leastWorthMending || excessOf(stretchesOf(solution, Math.PI / 8), 0) === 1) return [];
  const trial = await fitField(solution, shape, intervals.trial);
  if (!(trial.pixels < (1 - leastGain.offered) * rigid.pixels)) return [];
  const text = `The rings miss their places smoothly, by ${rigid.microstrain.toFixed(0)} microstrain. A distortion fitted to them would leave ${trial.microstrain.toFixed(0)} or less.`;
  return [note('distortion-seen', text, { setting: 'refineDistortion' })];
}
