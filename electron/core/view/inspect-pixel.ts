import { FiducialError } from '../../contract/errors.ts';
import type { PixelReport } from '../../contract/view.ts';
import { placementOf, twoThetaAt } from '../geometry/placement.ts';
import { shapeOf } from '../series/series.ts';
import type { EvaluatedFrame } from './frame-evaluator.ts';

/** One pixel's way from raw count to result. The numbers are the kernel's own, not worked out again. */
export function inspectPixel(frame: EvaluatedFrame, row: number, column: number): PixelReport {
  const { series, maps, recipe } = frame.prepared;
  if (row >= series.rows || column >= series.columns) {
    throw new FiducialError('bad-option', `There is no pixel at row ${row}, column ${column}.`);
  }
  const at = row * series.columns + column;
  const report: PixelReport = {
    row,
    column,
    raw: Number(frame.raw[at]),
    dark: maps.dark?.[at],
    flat: maps.flat?.[at],
    solidAngle: maps.solidAngle?.[at],
    polarization: maps.polarization?.[at],
    value: frame.value[at] ?? NaN,
    variance: frame.variance[at] ?? NaN,
    flags: frame.flags[at] ?? 0,
    maskLayers: maps.mask[at] ?? 0,
  };
  if (!recipe.geometry) return report;
  const twoTheta = twoThetaAt(placementOf(recipe.geometry, shapeOf(series)), row, column);
  const { wavelength } = recipe.geometry;
  if (wavelength === null) return { ...report, twoTheta };
  const d = wavelength / (2 * Math.sin(twoTheta / 2));
  return { ...report, twoTheta, d, q: (2 * Math.PI) / d };
}
