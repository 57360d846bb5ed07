// A smooth distortion, fitted to what a rigid geometry leaves of the rings, and judged by stretches that it has not seen.
import { setImmediate } from 'node:timers/promises';
import type { FittedField } from '../../../model/geometry/detector.ts';
import type { Shape } from '../../../model/recipe.ts';
import { NormalEquations } from '../../base/least-squares.ts';
import { leastBy, meanOf, range, sumOf } from '../../base/numbers.ts';
import { evenKnots, splineOrder, termsAt, type Surface } from '../../instrument/distortion/b-spline.ts';
import { isOutlier, weightOf, type LinearFit } from './refine.ts';
import { stretchesOf, type Stretch } from './stretches.ts';

/** How well stretches of ring are predicted by a fit to all the others. */
export interface LeftOut {
  /** The mean size of Δd/d, times a million. */
  microstrain: number;
  /** The mean size of the misses, in pixels. */
  pixels: number;
}

type Knots = Omit<Surface, 'coefficients'>;
type Fit = Pick<LinearFit, 'points' | 'size' | 'wavelength'>;

interface Observation {
  stretch: Stretch;
  slopes: number[];
  /** The unknowns that the slopes belong to, rising. */
  columns?: number[];
}

const stretchAngle = (5 * Math.PI) / 180;
/** Against the mean weight of the data for each coefficient, from the stiffest on. */
const stiffnesses = [30, 3, 0.3, 0.03, 3e-3, 3e-4, 3e-5];
/** A little pull towards no shift, for what no ring measures: along the rings, and beyond the last of them. */
const slackShare = 0.003;

const stretchesIn = (fit: Fit): Stretch[] =>
  stretchesOf({ ...fit, points: fit.points.filter((point) => !isOutlier(point)) }, stretchAngle);

function equationsOf(observations: Observation[], size: number): NormalEquations {
  const equations = new NormalEquations(size);
  for (const { stretch, slopes, columns } of observations)
    equations.add(slopes, -stretch.residual, stretch.weight, columns);
  return equations;
}

/** A linear fit's miss of an observation that it was not given is its residual over one less its leverage. */
function solved(
  equations: NormalEquations,
  observations: Observation[],
  wavelength: number,
): LeftOut & { values: number[] } {
  const factor = equations.factor(1e-12);
  const [values, inverse] = [factor.solve(equations.right), factor.inverse()];
  const misses = observations.map(
    ({ stretch: { residual, weight, point }, slopes, columns = range(slopes.length) }) => {
      let [rest, leverage] = [residual, 0];
      for (let i = 0; i < slopes.length; i++) {
        const [slope, column] = [slopes[i] ?? 0, columns[i] ?? 0];
        const row = inverse[column] ?? new Float64Array();
        rest += slope * (values[column] ?? 0);
        for (let j = 0; j < slopes.length; j++)
          leverage += weight * slope * (slopes[j] ?? 0) * (row[columns[j] ?? 0] ?? 0);
      }
      const pixels = Math.abs(rest) / Math.max(1 - leverage, 0.01);
      return {
        pixels,
        strain: (pixels * point.gradient) / (2 * Math.tan(Math.asin((5e9 * wavelength) / point.spacing))),
      };
    },
  );
  return {
    values,
    microstrain: 1e6 * meanOf(misses, ({ strain }) => strain),
    pixels: meanOf(misses, ({ pixels }) => pixels),
  };
}

export function leftOutOfRigid(fit: Fit): LeftOut {
  const observations = stretchesIn(fit).map((stretch) => ({ stretch, slopes: stretch.slopes }));
  const { microstrain, pixels } = solved(equationsOf(observations, fit.size), observations, fit.wavelength);
  return { microstrain, pixels };
}

/** The unknowns are the coefficients of the row shift and of the column shift, in turn. */
function observationOf(stretch: Stretch, knots: Knots): Observation {
  const terms = new Map<number, number>();
  for (const row of stretch.rows) {
    const { point } = row;
    const share = weightOf(row) / stretch.weight;
    for (const [at, weight] of termsAt(knots, point.column, point.row)) {
      terms.set(2 * at, (terms.get(2 * at) ?? 0) + share * weight * point.normalRow);
      terms.set(2 * at + 1, (terms.get(2 * at + 1) ?? 0) + share * weight * point.normalColumn);
    }
  }
  const columns = [...terms.keys()].sort((a, b) => a - b);
  return { stretch, columns, slopes: columns.map((column) => terms.get(column) ?? 0) };
}

function stiffen(equations: NormalEquations, width: number, height: number, weight: number): void {
  const at = (x: number, y: number, axis: number): number => 2 * (x * height + y) + axis;
  for (const axis of [0, 1]) {
    for (const [x, y] of range(width).flatMap((x) => range(height).map((y) => [x, y] as const))) {
      equations.add([1], 0, slackShare * weight, [at(x, y, axis)]);
      if (x + 2 < width)
        equations.add(
          [1, -2, 1],
          0,
          weight,
          range(3).map((step) => at(x + step, y, axis)),
        );
      if (y + 2 < height)
        equations.add(
          [1, -2, 1],
          0,
          weight,
          range(3).map((step) => at(x, y + step, axis)),
        );
      if (x + 1 < width && y + 1 < height)
        equations.add(
          [1, -1, -1, 1],
          0,
          2 * weight,
          range(4).map((step) => at(x + (step >> 1), y + (step % 2), axis)),
        );
    }
  }
}

/** As smooth as predicts best. `intervals` counts those along the detector's longer side. */
export async function fitField(
  fit: Fit,
  [rows, columns]: Shape,
  intervals: number,
  signal?: AbortSignal,
): Promise<LeftOut & { field: FittedField }> {
  const along = (length: number): number[] =>
    evenKnots(length, Math.ceil((intervals * length) / Math.max(rows, columns)));
  const knots = { xKnots: along(columns), yKnots: along(rows) };
  const [width, height] = [knots.xKnots.length - splineOrder, knots.yKnots.length - splineOrder];
  const observations = stretchesIn(fit).map((stretch) => observationOf(stretch, knots));
  const data = equationsOf(observations, 2 * width * height);
  const usualWeight = sumOf(observations, ({ stretch }) => stretch.weight) / (width * height);
  const fits: ReturnType<typeof solved>[] = [];
  for (const stiffness of stiffnesses) {
    // Lets the engine serve the viewer, and hear of a cancellation.
    await setImmediate(undefined, { signal });
    const equations = data.copy();
    stiffen(equations, width, height, stiffness * usualWeight);
    const [last, next] = [fits.at(-1), solved(equations, observations, fit.wavelength)];
    fits.push(next);
    if (last && !(next.pixels < last.pixels)) break;
  }
  const { values = [], microstrain = NaN, pixels = NaN } = leastBy(fits, (each) => each.pixels) ?? {};
  const surface = (axis: number): Surface => ({ ...knots, coefficients: values.filter((_, at) => at % 2 === axis) });
  return { field: { rowShift: surface(0), columnShift: surface(1) }, microstrain, pixels };
}
