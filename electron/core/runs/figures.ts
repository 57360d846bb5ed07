import type { Geometry, Shape } from '../../contract/recipe.ts';
import type { Figures } from '../../contract/run-figures.ts';
import { placementOf, pointOfRay } from '../geometry/placement.ts';
import { native } from '../native/module.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { shapeOf } from '../series/series.ts';
import { badPixels } from './bad-pixels.ts';

const parameters = ['distance', 'poni1', 'poni2', 'rot1', 'rot2', 'rot3', 'wavelength'] as const;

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

function geometryFigures(geometry: Geometry, shape: Shape): Figures {
  const { fit } = geometry;
  const sigmas: Partial<Record<string, number>> = fit?.sigma ?? {};
  const beam = pointOfRay(placementOf(geometry, shape), 0, 0);
  // A locked value has a σ of zero, which is to say none.
  const fitted = parameters.map(
    (name) => [name, { value: geometry[name] ?? NaN, sigma: sigmas[name] || undefined }] as const,
  );
  return {
    ...Object.fromEntries(fitted),
    beamRow: { value: beam?.row ?? NaN, sigma: fit?.beamSigma.row || undefined },
    beamColumn: { value: beam?.column ?? NaN, sigma: fit?.beamSigma.column || undefined },
    rmsPixels: { value: fit?.rmsPixels ?? NaN },
  };
}

export function figuresOf({ recipe, series, maps }: Prepared, firstFrame: Float32Array, errors?: Uint8Array): Figures {
  const { mask } = maps;
  const figures: Figures = {
    ...(recipe.geometry && geometryFigures(recipe.geometry, shapeOf(series))),
    maskedPixels: { value: native.countMasked({ mask, layers: 0xff }) },
    badPixels: { value: native.countMasked({ mask: badPixels(mask, errors), layers: 1 }) },
    darkMean: { value: moments(maps.dark, mask).mean },
    pedestalMean: { value: moments(maps.jungfrau?.pedestals.subarray(0, mask.length), mask).mean },
    flatSpread: { value: moments(maps.flat, mask).spread },
    frameMean: { value: moments(firstFrame, mask).mean },
  };
  return Object.fromEntries(Object.entries(figures).filter(([, { value }]) => Number.isFinite(value)));
}
