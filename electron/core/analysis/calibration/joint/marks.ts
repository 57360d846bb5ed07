// Places where the images show a ring, found with no geometry, and how well a rig puts them on its lines.
import type { Detector } from '../../../../model/geometry/detector.ts';
import type { Point } from '../../../../model/recipe.ts';
import type { CalibrationSettings } from '../../../../model/recipe/geometry.ts';
import { native } from '../../../base/native/addon.ts';
import { runNative } from '../../../base/native/run-native.ts';
import { groupsOf, middleOf, norm, range, sumOf } from '../../../base/numbers.ts';
import { holds } from '../../../instrument/placement/positions.ts';
import { anglesAt, lineAnglesOf, type Place, type Sighting, type Trace } from './adjust.ts';
import type { Rig, Shot } from './rig.ts';

export interface Mark {
  exposure: number;
  module: number;
  point: Point;
  /** Across its ring. Both are zero for a spot. */
  normalRow: number;
  normalColumn: number;
  significance: number;
}

export interface Marks {
  marks: Mark[];
  /** The binning that suits the rings. A mark's place is good to about so many pixels. */
  scale: number;
}

/** A mark as a rig sees it. It is taken for a point of the nearest line. */
export interface Match extends Sighting<Trace> {
  mark: Mark;
  twoTheta: number;
  /** From that line, outwards, and from one line to the next there, in pixels. */
  miss: number;
  gap: number;
  /** Whether it runs as a ring would there. */
  isAligned: boolean;
  /** Whether it lies beyond the calibrant's last line, where it says nothing for or against. */
  isBeyond: boolean;
}

const leastSignificance = 5;
/** Against the best binning. A finer one that shows so much is taken, since it tells close lines apart. */
const leastMerit = 0.2;
const mostMarks = 4000;
const fewestOnPanel = 60;
/** A mark's normal is this far from its ring's at most, as a sine. */
const widestTurn = 0.4;
/** Of the marks, those that are expected to be the calibrant's. */
const usualShare = 0.7;

export function everyFew<T>(items: readonly T[], most: number): T[] {
  const stride = Math.max(1, items.length / most);
  return range(Math.min(items.length, Math.floor(most))).flatMap((at) => items[Math.floor(at * stride)] ?? []);
}

export async function marksOf(
  shots: readonly Shot[],
  { panels }: Pick<Detector, 'panels'>,
  removed: CalibrationSettings['removed'],
): Promise<Marks> {
  const found: Float32Array[][] = [];
  for (const { ringImage } of shots) {
    const { image, shape } = ringImage;
    const request = { image, rows: shape[0], columns: shape[1], leastSignificance };
    found.push(await runNative(native.findRingFeatures, request, ringImage));
  }
  // A sharp ring shows at every binning, and a broad or faint one only at the coarser.
  const merits = range(Math.max(...found.map(({ length }) => length))).map((level) =>
    sumOf(found, ({ [level]: numbers = new Float32Array() }) =>
      sumOf(range(numbers.length / 5), (at) => 2 ** level * Math.min((numbers[5 * at + 4] ?? 0) - 4, 6)),
    ),
  );
  const level = Math.max(
    0,
    merits.findIndex((merit) => merit >= leastMerit * Math.max(...merits)),
  );
  const all = found.flatMap(({ [level]: numbers = new Float32Array() }, exposure) =>
    range(numbers.length / 5).flatMap((at): Mark | [] => {
      const [row = 0, column = 0, normalRow = 0, normalColumn = 0, significance = 0] = numbers.subarray(
        5 * at,
        5 * at + 5,
      );
      const point = { row, column };
      if (removed.some((disc) => norm(row - disc.row, column - disc.column) <= disc.radius)) return [];
      const module = panels.findIndex((panel) => holds(panel, point));
      return { exposure, module, point, normalRow, normalColumn, significance };
    }),
  );
  const groups = groupsOf(all, ({ exposure, module }) => exposure * (panels.length + 1) + module + 1);
  const share = Math.max(mostMarks / groups.length, fewestOnPanel / shots.length);
  return { marks: groups.flatMap((group) => everyFew(group, Math.ceil(share))), scale: 2 ** level };
}

/** The index of the first angle that is not less. */
export function placeAmong(angles: readonly number[], angle: number): number {
  let [low, high] = [0, angles.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((angles[middle] ?? Infinity) < angle) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const reachedAngles = (rig: Rig): number[] => lineAnglesOf(rig).filter(Number.isFinite);

function nearestLine(angles: readonly number[], angle: number): number {
  const next = placeAmong(angles, angle);
  return angle - (angles[next - 1] ?? -Infinity) < (angles[next] ?? Infinity) - angle ? next - 1 : next;
}

/** Close pairs of lines would make a gap seem small, so it is the mean over a few. */
function gapAbout(angles: readonly number[], line: number): number {
  const first = Math.max(0, line - 2);
  const last = Math.min(angles.length - 1, line + 2);
  return last > first ? ((angles[last] ?? 0) - (angles[first] ?? 0)) / (last - first) : (angles[0] ?? 0);
}

type Slope = Pick<Trace, 'normalRow' | 'normalColumn' | 'gradient'>;

/** The search makes millions of these, where spreading objects would cost the most. */
function matchOf(mark: Mark, twoTheta: number, slope: Slope, angles: readonly number[], offset: number): Match {
  const { normalRow, normalColumn, gradient } = slope;
  const angle = twoTheta - offset * gradient;
  const line = nearestLine(angles, angle);
  const gap = gapAbout(angles, line);
  return {
    mark,
    twoTheta,
    exposure: mark.exposure,
    module: mark.module,
    point: { row: mark.point.row, column: mark.point.column, normalRow, normalColumn, gradient, line },
    miss: (angle - (angles[line] ?? NaN)) / gradient,
    gap: gap / gradient,
    isBeyond: angle > (angles.at(-1) ?? 0) + gap / 2,
    isAligned: Math.abs(normalRow * mark.normalColumn - normalColumn * mark.normalRow) < widestTurn,
  };
}

/** The same mark, had it been seen `offset` pixels further inwards. */
export const rematched = ({ mark, twoTheta, point }: Match, angles: readonly number[], offset: number): Match =>
  matchOf(mark, twoTheta, point, angles, offset);

export function matchesOf(rig: Rig, shots: readonly Shot[], marks: readonly Mark[]): Match[] {
  const step = 0.01;
  const places: Place[] = [];
  for (const mark of marks) {
    const { exposure, module, point } = mark;
    places.push(mark, { exposure, module, point: { row: point.row + step, column: point.column } });
    places.push({ exposure, module, point: { row: point.row, column: point.column + step } });
  }
  const [seen, angles] = [anglesAt(rig, shots, places), reachedAngles(rig)];
  return marks.map((mark, at) => {
    const twoTheta = seen[3 * at] ?? NaN;
    const down = ((seen[3 * at + 1] ?? NaN) - twoTheta) / step;
    const along = ((seen[3 * at + 2] ?? NaN) - twoTheta) / step;
    const gradient = norm(down, along);
    return matchOf(mark, twoTheta, { normalRow: down / gradient, normalColumn: along / gradient, gradient }, angles, 0);
  });
}

/** The logarithm of how much likelier the marks are if they lie on the lines, to `blur` pixels, than by chance. */
export function scoreOf(matches: readonly Match[], blur: number): number {
  return sumOf(matches, ({ miss, gap, isAligned, isBeyond }) => {
    if (isBeyond) return 0;
    const density = isAligned
      ? Math.max(1, gap / blur / Math.sqrt(2 * Math.PI)) * Math.exp(-0.5 * (miss / blur) ** 2)
      : 0;
    return Math.log(1 - usualShare + usualShare * (density || 0));
  });
}

export const isOnLine = ({ miss, isAligned }: Match, blur: number): boolean => isAligned && Math.abs(miss) < 2 * blur;

/** Without those that are much fainter than the marks on the lines, as the rings of a window or a holder are. */
export function strongOnes(matches: readonly Match[], blur: number): Match[] {
  const onLines = matches.filter((match) => isOnLine(match, blur));
  const least = 0.4 * middleOf(onLines, ({ mark }) => mark.significance);
  return matches.filter(({ mark }) => !(mark.significance < least));
}

/** The share of the marks that lie on lines, beyond those that would by chance. */
export function explainedShare(all: readonly Match[], blur: number): number {
  const matches = all.filter(({ isBeyond }) => !isBeyond);
  const byChance = sumOf(matches, ({ gap, isAligned }) => (isAligned ? Math.min(1, (4 * blur) / gap) || 0 : 0));
  const found = sumOf(matches, (match) => Number(isOnLine(match, blur)));
  return (found - byChance) / Math.max(matches.length - byChance, 0.05 * all.length, 1);
}
