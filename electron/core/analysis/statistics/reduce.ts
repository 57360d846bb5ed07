import { framesIn, rangesOf } from '../../../model/frame-ranges.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import type { FrameRange } from '../../../model/recipe/maps.ts';
import type { Context } from '../../base/context.ts';
import type { Summary } from '../../base/native/statistics.ts';
import { inSteps } from '../../base/progress.ts';
import { at, countPixels } from '../../base/typical.ts';
import { unitOf } from '../../correct/corrections/jungfrau.ts';
import type { Prepared } from '../../correct/preparer.ts';
import { vector, type DerivedMaps } from '../../frames/maps-file.ts';
import { keptFrames, requireFrames } from '../../frames/series/kept-frames.ts';
import { assemblePlane, assemblyOf } from '../../instrument/jungfrau-assembly.ts';
import { gather, type Gathered } from './gather.ts';
import { measureIntensities } from './intensities.ts';
import { summarise, type Totals } from './totals.ts';

/** What the statistics of a series rest on, whether they come from frames or from partials. */
export interface Reduced extends Pick<Gathered, 'totals' | 'median' | 'clipped' | 'notices'> {
  recipe: Recipe;
  /** The frames that were added. */
  used: FrameRange[];
  exposure?: number;
  simulated: boolean;
  files: string[];
}

function summaryNotices({ saturated, count }: Summary, frames: number): Notice[] {
  const overloaded = countPixels(count.length, (pixel) => at(saturated, pixel) > 0);
  return [
    overloaded > 0 &&
      warning(
        'saturated',
        `${overloaded} ${overloaded === 1 ? 'pixel is' : 'pixels are'} saturated in some frames. Those samples are left ` +
          'out, so saturation biases the mean low there (see saturated_count).',
      ),
    frames < 2 && warning('few-frames', 'One frame is too few for a variance, which is NaN.'),
    !count.some((samples) => samples > 0) && warning('no-valid-pixels', 'No pixel has a valid sample.'),
  ].filter((notice) => typeof notice === 'object');
}

async function clippedPlanes(clipped: Totals | undefined, unit: string): Promise<DerivedMaps['planes']> {
  if (!clipped) return {};
  const { mean, variance, count } = await summarise(clipped);
  return {
    clipped_mean: { values: mean, unit },
    clipped_variance: { values: variance, unit: `${unit}^2` },
    clipped_count: { values: count, unit: '' },
  };
}

export async function statisticsMaps(reduced: Reduced): Promise<DerivedMaps> {
  const { totals, recipe, median, exposure, simulated, files } = reduced;
  const summary = await summarise(totals);
  const unit = unitOf(recipe);
  const planes: DerivedMaps['planes'] = {
    mean: { values: summary.mean, unit },
    variance: { values: summary.variance, unit: `${unit}^2` },
    min: { values: summary.min, unit },
    max: { values: summary.max, unit },
    median: median && { values: median, unit },
    ...(await clippedPlanes(reduced.clipped, unit)),
    count: { values: summary.count, unit: '' },
    saturated_count: { values: summary.saturated, unit: '' },
    error_count: { values: summary.error, unit: '' },
  };
  const assembly = assemblyOf(recipe.jungfrau, [totals.rows, totals.columns]);
  for (const plane of assembly ? Object.values(planes) : []) {
    const power = plane?.unit === unit ? 1 : plane?.unit ? 2 : 0;
    if (plane && assembly) plane.values = assemblePlane(plane.values, assembly, power);
  }
  const [rows, columns] = assembly?.shape ?? [totals.rows, totals.columns];
  const frames = framesIn(reduced.used);
  const notices = [...reduced.notices, ...summaryNotices(summary, frames)];
  return {
    report: { kind: 'statistics', rows, columns, framesUsed: { series: frames }, notices },
    ...{ planes, recipe, exposure, simulated, files },
  };
}

export async function reduceSeries(prepared: Prepared, context: Context): Promise<Reduced & Gathered> {
  const { series, recipe, files } = prepared;
  const { leftOut, median, clip } = recipe.maps.statistics;
  const selection = keptFrames(series, recipe.series.frames, leftOut);
  if (clip !== null) requireFrames(series, selection, 3, 'a clipped mean');
  const wanted = {
    frames: selection.indices,
    median,
    clip: clip === null ? undefined : { sigmas: clip, poolsNoise: false },
  };
  const gathered = await gather(prepared, selection.plan, wanted, context);
  const used = rangesOf(selection.indices);
  return { ...gathered, recipe, used, exposure: series.header.exposure?.value, simulated: series.simulated, files };
}

/** The statistics that the recipe asks for. `withIntensities` costs one more pass. */
export async function deriveStatistics(
  prepared: Prepared,
  context: Context,
  withIntensities = false,
): Promise<DerivedMaps & Pick<Gathered, 'shares'>> {
  const { series, recipe } = prepared;
  const selection = keptFrames(series, recipe.series.frames, recipe.maps.statistics.leftOut);
  const frames = selection.indices.length;
  const step = inSteps(context, withIntensities ? 2 * frames : frames);
  const reduced = await reduceSeries(prepared, step(frames));
  const derived = { ...(await statisticsMaps(reduced)), shares: reduced.shares };
  if (!withIntensities) return derived;
  const { means } = await measureIntensities(prepared, selection, step(frames));
  const perFrame = means.map((mean) => mean ?? NaN);
  const others = [vector('/entry/frames/index', selection.indices), vector('/entry/frames/mean', perFrame, 'ADU')];
  return { ...derived, others };
}
