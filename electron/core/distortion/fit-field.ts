import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import type { Point, Shape } from '../../contract/recipe.ts';
import { evenKnots, splineOrder, termsAt, type Surface } from './b-spline.ts';

export interface Sample extends Point {
  shift: Point;
}

export interface Field {
  rowShift: Surface;
  columnShift: Surface;
  /** What each sample's shift has more than the field. */
  residuals: Point[];
  /** The mean squared residual, as it would be for samples that the fit has not seen. */
  crossValidation: number;
}

/** Of the knots, along the longer side. */
const intervalCounts = [1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20];
/** Against a sample's weight of 1. It decides only where there are no samples, and carries the field on there. */
const stiffness = 1e-7;

function fitWith(samples: Sample[], knots: Omit<Surface, 'coefficients'>): Field {
  const [width, height] = [knots.xKnots.length - splineOrder, knots.yKnots.length - splineOrder];
  const count = width * height;
  const normal = Matrix.zeros(count, count);
  const right = Matrix.zeros(count, 2);
  const add = (matrix: Matrix, i: number, j: number, value: number): Matrix =>
    matrix.set(i, j, matrix.get(i, j) + value);
  const addSquare = (terms: [number, number][], weight: number): void => {
    for (const [i, a] of terms) for (const [j, b] of terms) add(normal, i, j, weight * (a * b));
  };

  const design = samples.map(({ row, column }) => termsAt(knots, column, row));
  samples.forEach(({ shift }, sample) => {
    addSquare(design[sample] ?? [], 1);
    for (const [i, weight] of design[sample] ?? []) {
      add(right, i, 0, weight * shift.row);
      add(right, i, 1, weight * shift.column);
    }
  });
  for (let at = 0; at < count; at++) {
    for (const step of [...(at % height < height - 2 ? [1] : []), ...(at + 2 * height < count ? [height] : [])]) {
      addSquare(
        [
          [at, 1],
          [at + step, -2],
          [at + 2 * step, 1],
        ],
        stiffness,
      );
    }
  }

  const solution = new CholeskyDecomposition(normal).solve(right);
  const residuals = samples.map(({ shift }, sample) => {
    const fitted = (axis: number): number =>
      (design[sample] ?? []).reduce((sum, [i, weight]) => sum + weight * solution.get(i, axis), 0);
    return { row: shift.row - fitted(0), column: shift.column - fitted(1) };
  });
  const squares = residuals.reduce((sum, { row, column }) => sum + row ** 2 + column ** 2, 0);
  return {
    rowShift: { ...knots, coefficients: solution.getColumn(0) },
    columnShift: { ...knots, coefficients: solution.getColumn(1) },
    residuals,
    crossValidation: squares / samples.length / (1 - count / samples.length) ** 2,
  };
}

/** A bicubic spline through the shifts by least squares, with as many knots as generalised cross-validation favours. */
export function fitField(samples: Sample[], [rows, columns]: Shape): Field {
  const knotsFor = (intervals: number): Omit<Surface, 'coefficients'> => {
    const along = (length: number): number[] =>
      evenKnots(length, Math.ceil((intervals * length) / Math.max(rows, columns)));
    return { xKnots: along(columns), yKnots: along(rows) };
  };
  let best = fitWith(samples, knotsFor(1));
  let inVain = 0;
  for (const intervals of intervalCounts.slice(1)) {
    const knots = knotsFor(intervals);
    const count = (knots.xKnots.length - splineOrder) * (knots.yKnots.length - splineOrder);
    if (count > samples.length / 2 || inVain === 3) break;
    const field = fitWith(samples, knots);
    // More knots have to earn their place, since they swing further where there are no holes.
    const isBetter = field.crossValidation < 0.97 * best.crossValidation;
    [best, inVain] = isBetter ? [field, 0] : [best, inVain + 1];
  }
  return best;
}
