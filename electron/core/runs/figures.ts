import type { Geometry } from '../../model/geometry/geometry.ts';
import { withoutMotions } from '../../model/geometry/motions.ts';
import { poniOf } from '../../model/geometry/poni.ts';
import type { Shape } from '../../model/recipe.ts';
import { evidenceOf } from '../../model/results/standing.ts';
import type { Work } from '../../model/results/work.ts';
import type { Figures } from '../../model/run-figures.ts';
import { native } from '../base/native/addon.ts';
import { namedMapsOf } from '../correct/corrections/applied.ts';
import { unitOf } from '../correct/corrections/jungfrau.ts';
import type { Prepared } from '../correct/prepared.ts';
import { valueUnitOf } from '../correct/value-unit.ts';
import { shapeOf } from '../frames/series/series.ts';
import { placementOf, pointOfRay } from '../instrument/placement/placement.ts';
import { badPixels } from './bad-pixels.ts';

const poniValues = ['distance', 'poni1', 'poni2', 'rot1', 'rot2', 'rot3', 'wavelength'] as const;

/** Over the pixels that have a value and are not masked. NaN where there are none. */
function moments(values: Float32Array | undefined, mask: Uint8Array): { mean: number; spread: number } {
  let [count, sum, squares] = [0, 0, 0];
  for (let i = 0; values && i < values.length; i++) {
    const value = values[i] ?? NaN;
    if (mask[i] || !Number.isFinite(value)) continue;
    count++;
    sum += value;
    squares += value * value;
  }
  const mean = sum / count;
  return { mean, spread: Math.sqrt(Math.max(0, squares / count - mean * mean)) / mean };
}

function geometryFigures(geometry: Geometry, work: Work, shape: Shape): Figures {
  const { errors: fit, residuals } = evidenceOf(work);
  const poni = poniOf(withoutMotions(geometry));
  const sigmas: Partial<Record<string, number>> = fit?.sigma ?? {};
  const beam = pointOfRay(placementOf(geometry, shape), 0, 0);
  // A locked value has a σ of zero, which is to say none.
  const fitted = poniValues.map(
    (name) => [name, { value: poni[name] ?? NaN, sigma: sigmas[name] || undefined }] as const,
  );
  return {
    ...Object.fromEntries(fitted),
    beamRow: { value: beam?.row ?? NaN, sigma: fit?.beamSigma.row || undefined },
    beamColumn: { value: beam?.column ?? NaN, sigma: fit?.beamSigma.column || undefined },
    rmsPixels: { value: residuals?.rmsPixels ?? NaN },
  };
}

export function figuresOf(prepared: Prepared, work: Work, firstFrame: Float32Array, errors?: Uint8Array): Figures {
  const { recipe, series, corrections, maps } = prepared;
  const { mask } = maps;
  const named = namedMapsOf(corrections);
  const figures: Figures = {
    ...(recipe.geometry && geometryFigures(recipe.geometry, work, shapeOf(series))),
    maskedPixels: { value: native.countMasked({ mask, layers: 0xff }) },
    badPixels: { value: native.countMasked({ mask: badPixels(mask, errors), layers: 1 }) },
    darkMean: { value: moments(named.get('dark'), mask).mean, unit: unitOf(recipe) },
    pedestalMean: { value: moments(named.get('pedestals')?.subarray(0, mask.length), mask).mean },
    flatSpread: { value: moments(named.get('flat'), mask).spread },
    frameMean: { value: moments(firstFrame, mask).mean, unit: valueUnitOf(prepared) },
  };
  return Object.fromEntries(Object.entries(figures).filter(([, { value }]) => Number.isFinite(value)));
}
