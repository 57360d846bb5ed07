import { groupsOf, middleOf, sumOf } from '../../base/numbers.ts';
import { weightOf, type FittedPoint, type LinearFit, type Row } from './refine.ts';

/** The weighted mean of neighbouring points of one ring, on one module. */
export interface Stretch extends Pick<FittedPoint, 'exposure' | 'point' | 'residual'> {
  rows: Row[];
  weight: number;
  /** Of the residual by each of the fit's unknowns. */
  slopes: number[];
  /** The index of the detector's module that holds it, or -1. */
  box: number;
}

function stretchOf(rows: [Row, ...Row[]], size: number, box: number): Stretch {
  const weight = sumOf(rows, weightOf);
  const mean = (value: (row: Row) => number): number => sumOf(rows, (row) => weightOf(row) * value(row)) / weight;
  const slopes = new Array<number>(size).fill(0);
  for (const row of rows) {
    const share = weightOf(row) / weight;
    row.columns.forEach((column, at) => (slopes[column] = (slopes[column] ?? 0) + share * (row.slopes[at] ?? 0)));
  }
  const { point, exposure } = rows[rows.length >> 1] ?? rows[0];
  const place = { row: mean((each) => each.point.row), column: mean((each) => each.point.column) };
  const width = middleOf(rows, (each) => each.point.width);
  return {
    exposure,
    point: { ...point, ...place, width },
    residual: mean((row) => row.residual - (row.taken ?? 0)),
    rows,
    weight,
    slopes,
    box,
  };
}

/** `angle` is their length about the beam. */
export function stretchesOf(
  { points, size }: Pick<LinearFit, 'points' | 'size'>,
  angle: number,
  boxOf: (point: FittedPoint) => number = () => -1,
): Stretch[] {
  const key = (row: Row): number =>
    ((row.exposure * 1000 + row.point.line) * 1e4 + Math.floor(row.point.bearing / angle)) * 5000 + boxOf(row) + 1;
  return groupsOf(points, key).map((rows) => stretchOf(rows, size, boxOf(rows[0])));
}

/** How many times the stretches' variance is what their points' scatter explains. It is 1 unless that is plain. */
export function excessOf(stretches: readonly Stretch[], fitted: number): number {
  const freedom = Math.max(stretches.length - fitted, 1);
  const ratio = sumOf(stretches, ({ residual, weight }) => weight * residual ** 2) / freedom;
  return ratio > 1 + Math.sqrt(2 / freedom) ? ratio : 1;
}
