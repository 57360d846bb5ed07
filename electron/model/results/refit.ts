import type { Recipe } from '../recipe.ts';
import type { CalibrationSettings } from '../recipe/geometry.ts';
import { calibrantOf } from './use-fit.ts';
import { onOtherSeries, type Work } from './work.ts';

/**
 * A run's work on frames that were taken after the detector was moved. Its position is only a start, so no lock holds
 * that any more, and its wavelength has to agree with the new header.
 */
export function afterMove(run: Work, series: Recipe['series']): Work {
  const { recipe, results } = onOtherSeries(run, {
    ...series,
    detector: series.detector ?? run.recipe.series.detector,
  });
  const tilts = recipe.calibration.locks.filter((name) => name.startsWith('rot'));
  const calibration: CalibrationSettings = {
    ...recipe.calibration,
    ...{ picks: [], removed: [], others: [], roughDistance: null, roughCentre: null },
    calibrant: calibrantOf(run),
    locks: ['wavelength', ...tilts],
    wavelengthFrom: 'start',
  };
  return { recipe: { ...recipe, calibration }, results };
}
