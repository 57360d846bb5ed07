import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { setImmediate } from 'node:timers/promises';
import type { Point, Shape } from '../../../model/recipe.ts';
import { evenKnots, splineOrder, termsAt, type Surface } from '../../instrument/distortion/b-spline.ts';

export interface Sample extends Point {
  shift: Point;
}

export interface Field {
  rowShift: Surface;
  columnShift: Surface;
  /** What each sample's shift has more than the field. */
  residuals: Point[];
}

type Knots = Omit<Surface, 'coefficients'>;
/** Coefficients by their index, each with its weight. */
type Terms = [number, number][];

/** Along the longer side. */
const mostIntervals = 16;
/** Against a sample's weight of 1, from the stiffest on. */
const stiffnesses = [1e3, 1e2, 10, 1, 0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 1e-4];
/** A little resistance to bending as such, so that far from the samples the field goes straight on. */
const bendingShare = 0.03;
const probeCount = 8;

const add = (matrix: Matrix, i: number, j: number, value: number): Matrix => matrix.set(i, j, matrix.get(i, j) + value);

function addSquare(matrix: Matrix, terms: Terms, weight = 1): void {
  for (const [i, a] of terms) for (const [j, b] of terms) add(matrix, i, j, weight * (a * b));
}

/** Coefficient i of a spline's derivative, as weights of the spline's own from i on. An interval has the length 1. */
function derivative(knots: number[], order: number): number[][] {
  if (order === 0) return knots.slice(splineOrder).map(() => [1]);
  const lower = derivative(knots, order - 1);
  return lower.slice(1).map((next, i) => {
    const span = ((knots[i + splineOrder] ?? NaN) - (knots[i + order] ?? NaN)) / (knots[splineOrder] ?? NaN);
    return [0, ...next].map((weight, k) => ((weight - (lower[i]?.[k] ?? 0)) * (splineOrder - order)) / span);
  });
}

/** Mostly of the third derivatives, so that the field keeps its curvature just beyond the outermost samples. */
function roughnessOf({ xKnots, yKnots }: Knots): Matrix {
  const [width, height] = [xKnots.length - splineOrder, yKnots.length - splineOrder];
  const roughness = Matrix.zeros(width * height, width * height);
  const addLines = (knots: number[], lines: number, indexOf: (along: number, line: number) => number): void => {
    for (const order of [2, 3]) {
      for (const [first, weights] of derivative(knots, order).entries()) {
        for (let line = 0; line < lines; line++) {
          addSquare(
            roughness,
            weights.map((weight, k) => [indexOf(first + k, line), weight]),
            order === 2 ? bendingShare : 1,
          );
        }
      }
    }
  };
  addLines(xKnots, height, (x, y) => x * height + y);
  addLines(yKnots, width, (y, x) => x * height + y);
  return roughness;
}

/** Signs that look random and are the same every time. */
const probeSign = (sample: number, probe: number): number =>
  Math.sign(Math.sin(1e4 * Math.sin(1 + sample * probeCount + probe)));

/** A bicubic spline through the shifts by least squares, as smooth as generalised cross-validation favours. */
export async function fitField(samples: Sample[], [rows, columns]: Shape, signal?: AbortSignal): Promise<Field> {
  const intervals = Math.min(mostIntervals, Math.ceil(Math.sqrt(samples.length) / 2));
  const along = (length: number): number[] =>
    evenKnots(length, Math.ceil((intervals * length) / Math.max(rows, columns)));
  const knots = { xKnots: along(columns), yKnots: along(rows) };
  const roughness = roughnessOf(knots);
  const design = samples.map(({ row, column, shift }) => ({ shift, terms: termsAt(knots, column, row) }));

  // Beside the two shifts, it is solved for random signs: how much of those is fitted counts the degrees of freedom.
  const normal = Matrix.zeros(roughness.rows, roughness.rows);
  const right = Matrix.zeros(roughness.rows, 2 + probeCount);
  design.forEach(({ shift, terms }, sample) => {
    addSquare(normal, terms);
    const values = [
      shift.row,
      shift.column,
      ...Array.from({ length: probeCount }, (_, probe) => probeSign(sample, probe)),
    ];
    for (const [i, weight] of terms) values.forEach((value, column) => add(right, i, column, weight * value));
  });

  const fitWith = (stiffness: number): Field & { score: number } => {
    const solution = new CholeskyDecomposition(Matrix.mul(roughness, stiffness).add(normal)).solve(right);
    const freedom =
      Matrix.mul(solution, right)
        .sum('column')
        .slice(2)
        .reduce((a, b) => a + b) / probeCount;
    const residuals = design.map(({ shift, terms }) => {
      const fitted = (axis: number): number =>
        terms.reduce((sum, [i, weight]) => sum + weight * solution.get(i, axis), 0);
      return { row: shift.row - fitted(0), column: shift.column - fitted(1) };
    });
    const squares = residuals.reduce((sum, { row, column }) => sum + row ** 2 + column ** 2, 0);
    return {
      rowShift: { ...knots, coefficients: solution.getColumn(0) },
      columnShift: { ...knots, coefficients: solution.getColumn(1) },
      residuals,
      // Freedom costs 1.4 times its due, against the criterion's known leaning to rough fits.
      score: squares / Math.max(1 - (1.4 * freedom) / samples.length, 1e-6) ** 2,
    };
  };

  const fits = [];
  for (const stiffness of stiffnesses) {
    // Lets the engine serve the viewer, and hear of a cancellation.
    await setImmediate(undefined, { signal });
    fits.push(fitWith(stiffness));
  }
  return fits.reduce((best, fit) => (fit.score < best.score ? fit : best));
}
