import { evenKnots } from '../../electron/core/instrument/distortion/b-spline.ts';
import { formatSpline, type Spline } from '../../electron/core/instrument/distortion/spline-file.ts';
import { shapeG, textFile } from './fixtures.ts';

/** A spline of 200 µm pixels whose coefficients are `rowShift(i, j)` and `columnShift(i, j)`, j counting down. */
export function splineOf(rowShift, columnShift, [rows, columns] = shapeG): Spline {
  const surface = (coefficient, across, down) => ({
    xKnots: evenKnots(columns, across - 3),
    yKnots: evenKnots(rows, down - 3),
    coefficients: Array.from({ length: across * down }, (_, at) => coefficient(Math.floor(at / down), at % down)),
  });
  return {
    region: { left: 0, top: 0, right: columns, bottom: rows },
    ...{ holePitch: 0.0025, pixel1: 2e-4, pixel2: 2e-4 },
    rowShift: surface(rowShift, 5, 6),
    columnShift: surface(columnShift, 7, 4),
  };
}

/** A few pixels of distortion, with no symmetry. */
export const wavySpline = (shape = shapeG) =>
  splineOf(
    (i, j) => 3 * Math.sin(1.1 * i + 0.7 * j * j),
    (i, j) => 4 * Math.cos(0.9 * i - 1.3 * j) - 0.4 * i,
    shape,
  );

export const splineFile = (spline: Spline, folder?: string) => textFile('made.spline', formatSpline(spline), folder);
