import { medianOf } from '../../../model/median.ts';
import type { Point } from '../../../model/recipe.ts';
import { native } from '../../base/native/addon.ts';
import type { GridImage } from '../../base/native/distortion.ts';
import { runNative, type Control } from '../../base/native/run-native.ts';

/** A hole that lies `i` steps along the grid's first axis, and `j` along its second, from the first one found. */
export interface Hole extends Point {
  i: number;
  j: number;
}

export interface HoleGrid {
  holes: Hole[];
  /** The steps at the first hole. The second is turned from the first as columns are from rows. */
  axes: [Point, Point];
}

/** `axes` are the grid's steps hereabouts. */
type Found = Hole & Pick<HoleGrid, 'axes'> & { contrast: number };

const seedsTried = 40;
const longestStride = 3;
/** As shares of the grid's pitch, and of the neighbour's contrast. */
const [largestMiss, leastContrast] = [0.25, 0.15];

const moved = (from: Point, step: Point, times: number): Point => ({
  row: from.row + times * step.row,
  column: from.column + times * step.column,
});
const apart = (a: Point, b: Point): number => Math.hypot(a.row - b.row, a.column - b.column);
const origin = { row: 0, column: 0 };
export const cross = (a: Point, b: Point): number => a.row * b.column - a.column * b.row;
const pitchOf = (axes: Point[]): number => Math.min(...axes.map((axis) => apart(axis, origin)));

function nearestTo<P extends Point>(centre: Point, points: P[], count: number): P[] {
  const byDistance = points.map((point) => ({ point, distance: apart(point, centre) }));
  return byDistance
    .sort((a, b) => a.distance - b.distance)
    .slice(0, count)
    .map(({ point }) => point);
}

/** The two shortest steps to a spot's neighbours, if all eight spots round it bear them out. */
function axesAt(spot: Point, spots: Point[]): HoleGrid['axes'] | undefined {
  const steps = nearestTo(spot, spots, 30)
    .slice(1)
    .map((other) => moved(other, spot, -1));
  const [first] = steps;
  const second = first && steps.find((step) => cross(first, step) > 0.7 * pitchOf([first]) * pitchOf([step]));
  if (!first || !second) return undefined;
  const isThere = (i: number, j: number): boolean =>
    [origin, ...steps].some((step) => apart(step, moved(moved(origin, first, i), second, j)) < 0.15 * pitchOf([first]));
  return [-1, 0, 1].every((i) => [-1, 0, 1].every((j) => isThere(i, j))) ? [first, second] : undefined;
}

/** The gradient of the contrast's logarithm, from a hole's neighbours. */
function lightAt(hole: Found, found: Map<string, Found>): Point {
  const near = [-2, -1, 0, 1, 2];
  // One contrast depends on how the pixels sample its hole, so the median of many pairs is taken.
  const change = (di: number, dj: number): number => {
    const ratios = near.flatMap((i) =>
      near.flatMap((j) => {
        const [before, after] = [-1, 1].map((side) => found.get(`${hole.i + i + side * di} ${hole.j + j + side * dj}`));
        return before && after ? [after.contrast / before.contrast] : [];
      }),
    );
    return ratios.length > 0 ? Math.log(medianOf(ratios)) / 2 : 0;
  };
  const [[a, b], alongA, alongB] = [hole.axes, change(1, 0), change(0, 1)];
  const area = cross(a, b);
  return { row: (alongA * b.column - alongB * a.column) / area, column: (alongB * a.row - alongA * b.row) / area };
}

/** Walks outwards, predicting each hole from its neighbour, so that neither distortion nor uneven light loses the count. */
async function walkGrid(image: GridImage, seed: Found, radius: number, context: Control): Promise<Found[]> {
  const window = Math.min(pitchOf(seed.axes) / 2, 2 * radius + 2);
  const found = new Map<string, Found>();
  const tried = new Set<string>();

  const centresOf = (guesses: Found[]): Promise<(Pick<Found, 'row' | 'column' | 'contrast'> | undefined)[]> =>
    runNative(native.centreHoles, { ...image, guesses, radius, window }, { signal: context.signal });

  const confirm = async (guesses: Found[], stride: number): Promise<Found[]> => {
    const centres = await centresOf(guesses);
    return guesses.flatMap((guess, index) => {
      const centre = centres[index];
      const isThere =
        centre &&
        apart(centre, guess) < largestMiss * pitchOf(guess.axes) &&
        centre.contrast > leastContrast * guess.contrast;
      if (!isThere) return [];
      const hole = { ...guess, ...centre };
      const stepFrom = (axis: Point, di: number, dj: number): Point => {
        for (const times of [stride, -stride]) {
          const other = found.get(`${hole.i - times * di} ${hole.j - times * dj}`);
          if (other) return moved(origin, moved(hole, other, -1), 1 / times);
        }
        return axis;
      };
      hole.axes = [stepFrom(guess.axes[0], 1, 0), stepFrom(guess.axes[1], 0, 1)];
      found.set(`${hole.i} ${hole.j}`, hole);
      return [hole];
    });
  };
  const guessesFrom = (holes: Found[], stride: number): Found[] =>
    holes.flatMap((hole) =>
      [
        [stride, 0],
        [-stride, 0],
        [0, stride],
        [0, -stride],
      ].flatMap(([di = 0, dj = 0]) => {
        const [i, j] = [hole.i + di, hole.j + dj];
        const place = moved(moved(hole, hole.axes[0], di), hole.axes[1], dj);
        const isInside = place.row > 0 && place.row < image.rows && place.column > 0 && place.column < image.columns;
        if (!isInside || found.has(`${i} ${j}`) || tried.has(`${i} ${j} ${stride}`)) return [];
        tried.add(`${i} ${j} ${stride}`);
        return [{ ...hole, ...place, i, j }];
      }),
    );

  // Noise that passed for holes could be walked for ever.
  const most = Math.round((2 * image.rows * image.columns) / cross(...seed.axes));
  let front = await confirm([seed], 1);
  while (front.length > 0 && found.size < most) {
    front = await confirm(guessesFrom(front, 1), 1);
    // Longer strides cross a gap, a masked band or a beamstop's arm.
    for (let stride = 2; stride <= longestStride && front.length === 0; stride++) {
      front = await confirm(guessesFrom([...found.values()], stride), stride);
    }
    context.onProgress?.(Math.min(found.size, most >> 1), most >> 1);
  }

  const guesses = [...found.values()].map((hole) => ({ ...hole, light: lightAt(hole, found) }));
  const centres = await centresOf(guesses);
  return guesses.flatMap((hole, index) => (centres[index] ? [{ ...hole, ...centres[index] }] : []));
}

async function findGrid(image: GridImage, context: Control): Promise<HoleGrid | undefined> {
  const all = await runNative(native.findSpots, image, { signal: context.signal });
  // Noise and cosmic rays are smaller than most holes, however many of them there are.
  const largest = all.map(({ radius }) => radius).sort((a, b) => b - a);
  const usual = largest[Math.min(12, largest.length >> 1)] ?? 0;
  const spots = all.filter(({ radius }) => radius > 0.55 * usual);
  const centre = { row: medianOf(spots.map(({ row }) => row)), column: medianOf(spots.map(({ column }) => column)) };
  const central = nearestTo(centre, spots, 20 * seedsTried);
  for (const spot of central.slice(0, seedsTried)) {
    const axes = axesAt(spot, central);
    if (!axes) continue;
    const radius = medianOf(nearestTo(spot, central, 9).map(({ radius }) => radius));
    const holes = await walkGrid(image, { ...spot, i: 0, j: 0, axes, contrast: 0 }, radius, context);
    if (holes.length > 0) return { axes, holes: holes.map(({ row, column, i, j }) => ({ row, column, i, j })) };
  }
  return undefined;
}

/** The holes of a square or hexagonal grid, or failing enough of those, the dots of its negative. */
export async function findHoles(
  image: Omit<GridImage, 'isDark'>,
  enough: number,
  context: Control,
): Promise<HoleGrid | undefined> {
  const bright = await findGrid({ ...image, isDark: false }, context);
  if (bright && bright.holes.length >= enough) return bright;
  const dark = await findGrid({ ...image, isDark: true }, context);
  return (dark?.holes.length ?? 0) > (bright?.holes.length ?? 0) ? dark : bright;
}
