// What the rings show beyond noise. Whole rings, sectors and modules err together, and so does the detector as a
// smooth field. The residuals tell how large each of these is, and so how much of them the fit has taken for its own.
import type { Shape } from '../../../model/recipe.ts';
import { NormalEquations } from '../../base/least-squares.ts';
import { groupsOf, middleOf, range, sumOf } from '../../base/numbers.ts';
import { holds } from '../../instrument/placement/positions.ts';
import { isOutlier, responseTo, strainSlopeIn, type FittedPoint, type Grid, type LinearFit } from './refine.ts';
import { resolvedWidths } from './rings/pairs.ts';
import { excessOf, stretchesOf, type Stretch } from './stretches.ts';

type Covariance = LinearFit['covariance'];

/** Some unknowns that share a size, and a stretch's slopes by those of them that it depends on, in rising order. */
interface Effect {
  size: number;
  termsOf(stretch: Stretch): [number, number][];
}

const stretchesInArc = 24;
const sectorsInArc = 8;
const highestDegree = 4;
/** Of the lean. A flat field may have removed it already, and the polarization's share varies round a ring. */
const leanDoubt = 0.4;
const rounds = 5;
/** In the logarithm of the likelihood. Noise alone seldom gains so much. */
const leastGain = 5;
/** The pose can hide an effect, so none is taken to have less than this share of the variance that shows. */
const leastShare = 0.5;
/** The effects' sizes rest on a few rings and sectors. Student's distribution for six is wider by this variance. */
const roughness = 1.5;

/** One offset for each group of stretches. */
function offsetsBy(
  stretches: Stretch[],
  key: (stretch: Stretch) => number,
  scale: (stretch: Stretch) => number,
): Effect {
  const keys = groupsOf(stretches, key).map(([first]) => key(first));
  return { size: keys.length, termsOf: (stretch) => [[keys.indexOf(key(stretch)), scale(stretch)]] };
}

function moduleShifts(stretches: Stretch[]): Effect {
  const boxes = groupsOf(stretches, ({ box }) => box).map(([{ box }]) => box);
  return {
    size: boxes.length > 1 ? 2 * boxes.length : 0,
    termsOf: ({ box, point }) =>
      boxes.length > 1
        ? [point.normalRow, point.normalColumn].map((part, axis) => [2 * boxes.indexOf(box) + axis, part])
        : [],
  };
}

/** Products of Chebyshev's polynomials along both axes, the rougher ones smaller. */
function smoothField([rows, columns]: Shape): Effect {
  const degrees = range(highestDegree + 1);
  const orders = degrees.flatMap((a) =>
    degrees.filter((b) => a + b > 0 && a + b <= highestDegree).map((b) => [a, b] as const),
  );
  const angleOf = (place: number, length: number): number =>
    Math.acos(Math.max(-1, Math.min(1, (2 * place - length) / Math.max(rows, columns))));
  return {
    size: 2 * orders.length,
    termsOf({ point }) {
      const [down, along] = [angleOf(point.row, rows), angleOf(point.column, columns)];
      return orders.flatMap(([a, b], index): [number, number][] => {
        const value = (Math.cos(a * down) * Math.cos(b * along)) / (a + b);
        return [
          [2 * index, value * point.normalRow],
          [2 * index + 1, value * point.normalColumn],
        ];
      });
    },
  };
}

/** The angle about the beam that the points take up. */
function arcOf(points: readonly FittedPoint[]): number {
  const step = Math.PI / 90;
  return Math.min(2 * Math.PI, step * (new Set(points.map(({ point }) => Math.floor(point.bearing / step))).size + 1));
}

function cautious(data: NormalEquations, fitted: number, size: number, least: number, scale: number): Covariance {
  const equations = data.copy();
  for (let at = fitted; at < size; at++) equations.restrain(at, least / Math.sqrt(scale));
  const factor = equations.factor(1e-13);
  return (a, b) => {
    const solved = factor.solve(range(size).map((at) => b[at] ?? 0));
    return scale * sumOf(range(fitted), (at) => (a[at] ?? 0) * (solved[at] ?? 0));
  };
}

/**
 * The covariance of the fit's whole error. It is the statistical one where the residuals are no more than noise.
 * Where they are more, and `least` is given, each effect is taken to be of that many pixels.
 */
export function wholeCovariance({ shape, boxes = [], isScan }: Grid, refinement: LinearFit, least = 0): Covariance {
  const points = refinement.points.filter((point) => !isOutlier(point));
  const arc = arcOf(points);
  const boxOf = ({ point }: FittedPoint): number => boxes.findIndex((box) => holds(box, point));
  const stretches = stretchesOf({ ...refinement, points }, arc / stretchesInArc, boxOf);
  const fitted = refinement.size;
  const freedom = stretches.length - fitted;
  const longer = stretchesOf({ ...refinement, points }, arc / sectorsInArc);
  const excess = Math.max(excessOf(stretches, fitted), excessOf(longer, fitted));
  if (freedom < 4 || excess === 1) return refinement.covariance;

  const width = middleOf(stretches, ({ point }) => point.width);
  // In a scan, a line errs alike at every position, and a motor errs for its whole frame.
  const sectorOf = ({ exposure, point }: Stretch): number =>
    isScan ? exposure : exposure * 1000 + Math.floor((point.bearing / arc) * sectorsInArc);
  const effects = [
    offsetsBy(
      stretches,
      ({ exposure, point }) => (isScan ? 0 : exposure * 1000) + point.line,
      ({ point }) => point.width / width,
    ),
    offsetsBy(stretches, sectorOf, () => 1),
    smoothField(shape),
    ...(refinement.movesModules ? [] : [moduleShifts(stretches)]),
  ].filter(({ size }) => size > 0);
  const starts = effects.map((_, index) => fitted + sumOf(effects.slice(0, index), ({ size }) => size));
  const size = fitted + sumOf(effects, (effect) => effect.size);
  const [data, rigid] = [new NormalEquations(size), new NormalEquations(fitted)];
  for (const stretch of stretches) {
    const terms = effects.flatMap((effect, index) =>
      effect.termsOf(stretch).map(([at, slope]) => [(starts[index] ?? 0) + at, slope] as const),
    );
    const slopes = [...stretch.slopes, ...terms.map(([, slope]) => slope)];
    data.add(slopes, stretch.residual, stretch.weight, [...range(fitted), ...terms.map(([at]) => at)]);
    rigid.add(stretch.slopes, stretch.residual, stretch.weight);
  }
  const squares = sumOf(stretches, ({ residual, weight }) => weight * residual ** 2);
  const misfit = squares / sumOf(stretches, ({ weight }) => weight);

  // MacKay's iteration for the sizes. `scale` is the stretches' own variance against what their weights say.
  let variances = effects.map(() => misfit);
  let scale = squares / freedom / 2;
  for (let round = 1; ; round++) {
    const equations = data.copy();
    const membersOf = (index: number): number[] =>
      range(effects[index]?.size ?? 0).map((at) => (starts[index] ?? 0) + at);
    variances.forEach((variance, index) =>
      membersOf(index).forEach((at) => equations.restrain(at, Math.sqrt(variance / scale))),
    );
    const factor = equations.factor(1e-13);
    const solution = factor.solve(data.right);
    const left = Math.max(squares - sumOf(range(size), (at) => (solution[at] ?? 0) * (data.right[at] ?? 0)), 1e-12);
    if (round === rounds) {
      const priorVolume = sumOf(
        range(effects.length),
        (index) => 0.5 * (effects[index]?.size ?? 0) * Math.log(scale / (variances[index] ?? 0)),
      );
      const spent = factor.logVolume() - priorVolume - rigid.factor(1e-13).logVolume();
      const asNoise = Math.min(1, squares / freedom);
      const gain = 0.5 * (freedom * (Math.log((asNoise * freedom) / left) - 1) + squares / asNoise) - spent;
      if (!(gain > leastGain)) return (a, b) => (1 + roughness * (excess - 1)) * refinement.covariance(a, b);
      if (least > 0) return cautious(data, fitted, size, least, left / freedom);
      const padded = (slopes: readonly number[]): number[] => range(size).map((at) => slopes[at] ?? 0);
      const dot = (a: readonly number[], b: readonly number[]): number =>
        sumOf(range(fitted), (at) => (a[at] ?? 0) * (b[at] ?? 0));
      // The second term is how far the fit would move if it allowed for the effects.
      return (a, b) =>
        roughness * ((left / freedom) * dot(a, factor.solve(padded(b))) + dot(a, solution) * dot(b, solution));
    }
    const inverse = factor.inverse();
    variances = variances.map((variance, index) => {
      const members = membersOf(index);
      const determined = sumOf(members, (at) => 1 - (scale * (inverse[at]?.[at] ?? 0)) / variance);
      const own = sumOf(members, (at) => (solution[at] ?? 0) ** 2) / Math.max(determined, 0.5);
      return Math.max(own, (own * determined + misfit) / (determined + 1), leastShare * misfit);
    });
    scale = left / freedom;
  }
}

/** Adds errors that each move all the unknowns together, by so much as one σ. */
export function withShifts(covariance: Covariance, shifts: number[][]): Covariance {
  const along = (slopes: readonly number[], shift: number[]): number =>
    sumOf(range(shift.length), (at) => (slopes[at] ?? 0) * (shift[at] ?? 0));
  return (a, b) => covariance(a, b) + sumOf(shifts, (shift) => along(a, shift) * along(b, shift));
}

/** A lopsided peak's line may lie at its crest or at its centre of gravity. This is 0 unless they plainly differ. */
function lopsidednessOf({ points }: LinearFit): number {
  const shares = points.map(({ point }) => point.skew / point.width);
  const middle = middleOf(shares, Number);
  const noise = (1.86 * middleOf(shares, (share) => Math.abs(share - middle))) / Math.sqrt(shares.length);
  return Math.abs(middle) > 4 * noise ? middle : 0;
}

/** Adds what no residual can show: the cell's own uncertainty, and that of the peaks' lean and shape. */
export function withHiddenErrors(
  { cellUncertainty = 0, split = 0 }: Grid,
  refinement: LinearFit,
  shown: Covariance,
): Covariance {
  const strainSlope = strainSlopeIn(refinement);
  const lopsidedness = lopsidednessOf(refinement);
  return withShifts(shown, [
    responseTo(refinement, ({ width }) => lopsidedness * width),
    responseTo(refinement, (point) => cellUncertainty * strainSlope(point)),
    // Where a doublet's parts stand apart, the point lies on one of them.
    responseTo(refinement, (point) => {
      const apart = split * strainSlope(point);
      return Math.abs(apart) > resolvedWidths * point.width ? apart / 3 : 0;
    }),
    responseTo(refinement, ({ lean }) => leanDoubt * lean),
  ]);
}
