import { FiducialError } from '../../contract/errors.ts';
import { newRecipe, type Recipe } from '../../contract/recipe.ts';
import type { Source } from '../../contract/recipe/maps.ts';
import type { ClippedSeries } from '../native/statistics.ts';
import { Preparer, type Prepared } from '../recipe/preparer.ts';
import type { Selection } from '../series/series.ts';
import { gather, type DeviceJob } from '../statistics/gather.ts';
import { keptFrames } from '../statistics/kept-frames.ts';
import { summarise } from '../statistics/totals.ts';
import { at, typicalOf } from '../statistics/typical.ts';

/** Far enough out that the noise of the samples that are kept is not biased. */
const cosmicSigmas = 5;

export interface OpenedSource extends Prepared {
  selection: Selection;
  frames: number;
}

export const wholeSource = (files: string[]): Source => ({ files, frames: null, leftOut: [] });

/** With the recipe's rules for invalid values, and none of its corrections but, on request, the JUNGFRAU conversion. */
export async function openSource(
  recipe: Recipe,
  { files, frames, leftOut }: Source,
  { converts = false } = {},
): Promise<OpenedSource> {
  const { markers, dummy, saturation, noise } = recipe;
  const plain = newRecipe(files);
  const prepared = await new Preparer().prepare({
    ...{ ...plain, markers, dummy, saturation, noise },
    jungfrau: converts ? recipe.jungfrau : plain.jungfrau,
    series: { ...recipe.series, files, frames },
    mask: { ...plain.mask, file: recipe.maps.mask },
  });
  const selection = keptFrames(prepared.series, frames, leftOut);
  return { ...prepared, selection, frames: selection.indices.length };
}

export function requireSameShape({ series }: Prepared, { series: first }: Prepared): void {
  if (series.rows === first.rows && series.columns === first.columns) return;
  throw new FiducialError(
    'shape-mismatch',
    `${series.source}: is ${series.rows} × ${series.columns} pixels, but ${first.source} is ` +
      `${first.rows} × ${first.columns} (rows × columns).`,
  );
}

export interface RobustSeries extends ClippedSeries {
  /** NaN for a single frame. */
  typicalVariance: number;
  warnings: string[];
}

/** Each pixel's statistics without its cosmic rays. */
export async function withoutCosmics(source: OpenedSource, job: DeviceJob): Promise<RobustSeries> {
  const wanted = { clip: { sigmas: cosmicSigmas, poolsNoise: true } };
  const { totals, clipped, isCounting, isWhole, warnings } = await gather(source, source.selection.plan, wanted, job);
  const summary = await summarise(clipped ?? totals);
  if (!summary.count.some((samples) => samples > 0)) {
    const cause = summary.saturated.some((samples) => samples > 0) ? 'is saturated throughout' : 'has no valid pixel';
    throw new FiducialError('bad-option', `${source.series.source}: ${cause}.`);
  }
  return {
    ...summary,
    isWhole,
    quantum: isCounting ? source.recipe.noise.gain || 1 : 0,
    typicalVariance: typicalOf(summary.variance.length, (pixel) => at(summary.variance, pixel)),
    warnings: [...source.series.warnings, ...warnings],
  };
}

/** A pixel that is left with one sample borrows the others' variance. */
export function varianceOfMean({ variance, count, typicalVariance }: RobustSeries, pixel: number): number {
  const samples = at(count, pixel);
  return samples === 0 ? NaN : (samples > 1 ? at(variance, pixel) : typicalVariance) / samples;
}
