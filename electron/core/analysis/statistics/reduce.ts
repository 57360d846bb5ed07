import { framesIn, rangesOf } from '../../../model/frame-ranges.ts';
import { noticesOf, warning, type Notice } from '../../../model/notice.ts';
import type { Summary } from '../../base/native/statistics.ts';
import { inSteps } from '../../base/progress.ts';
import { at, countPixels, imageOf, typicalOf } from '../../base/typical.ts';
import { unitOf } from '../../correct/corrections/jungfrau.ts';
import { historyOf, recordDatasets } from '../../correct/record-history.ts';
import type { Prepared } from '../../correct/prepared.ts';
import type { History } from '../../frames/formats/history.ts';
import { vector, type Dataset, type DerivedMaps } from '../../frames/maps-file.ts';
import { keptFrames, requireFrames } from '../../frames/series/kept-frames.ts';
import { assemblePlane, assemblyOf } from '../../instrument/jungfrau-assembly.ts';
import type { Gathered } from './gather.ts';
import { gatherInParts, type PartsContext } from './in-parts.ts';
import { measureIntensities } from './intensities.ts';
import type { Reduced } from './reduced.ts';
import { biasedPixels, blankBiased, markSaturated } from './saturation.ts';
import { summarise } from './totals.ts';

function summaryNotices({ saturated, count }: Summary, frames: number, biased: number): Notice[] {
  const overloaded = countPixels(count.length, (pixel) => at(saturated, pixel) > 0);
  const blank = biased > 0 ? ` At ${biased} of them that would bias the mean, which so has no value.` : '';
  return noticesOf(
    overloaded > 0 &&
      warning(
        'saturated',
        `${overloaded} ${overloaded === 1 ? 'pixel is' : 'pixels are'} saturated in some frames. Those samples are left ` +
          `out, and counted in saturated_count, since they bias the mean.${blank}`,
      ),
    frames < 2 && warning('few-frames', 'One frame is too few for a variance, which is NaN.'),
    !count.some((samples) => samples > 0) && warning('no-valid-pixels', 'No pixel has a valid sample.'),
  );
}

/** For the next job. A pixel that is left with one sample borrows the others' variance. */
function varianceOfMean({ variance, count }: Pick<Summary, 'variance' | 'count'>): Float32Array {
  const typical = typicalOf(count.length, (pixel) => at(variance, pixel));
  return imageOf(count.length, (pixel) => (at(count, pixel) === 1 ? typical : at(variance, pixel) / at(count, pixel)));
}

export async function statisticsMaps(reduced: Reduced): Promise<DerivedMaps> {
  const { totals, recipe, median, exposure, simulated, files } = reduced;
  const summary = await summarise(totals);
  const clipped = reduced.clipped && (await summarise(reduced.clipped));
  const unit = unitOf(recipe);
  const biased = recipe.keepsBiased ? [] : biasedPixels(summary, totals.line, reduced.largestValid);
  blankBiased([summary.mean, summary.variance, summary.max, median, clipped?.mean, clipped?.variance], biased);
  markSaturated(summary);
  const planes: DerivedMaps['planes'] = {
    mean: { values: summary.mean, unit },
    variance: { values: summary.variance, unit: `${unit}^2` },
    min: { values: summary.min, unit },
    max: { values: summary.max, unit },
    median: median && { values: median, unit },
    clipped_mean: clipped && { values: clipped.mean, unit },
    clipped_variance: clipped && { values: clipped.variance, unit: `${unit}^2` },
    clipped_count: clipped && { values: clipped.count, unit: '' },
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
  const notices = [...reduced.notices, ...summaryNotices(summary, frames, biased.length)];
  const others = Object.entries({ mean: summary, clipped_mean: clipped }).flatMap(([name, of]): Dataset[] => {
    if (!of || frames < 2) return [];
    const data = assembly ? assemblePlane(varianceOfMean(of), assembly, 1) : varianceOfMean(of);
    return [
      { path: `/entry/data/${name}_variance`, dtype: 'float32', shape: [rows, columns], data, units: `${unit}^2` },
    ];
  });
  return {
    report: { kind: 'statistics', rows, columns, framesUsed: { series: frames }, notices },
    others: [...others, ...reduced.record],
    ...{ planes, recipe, exposure, simulated, files },
  };
}

export async function reduceSeries(
  prepared: Prepared,
  context: PartsContext,
): Promise<Reduced & Pick<Gathered, 'shares'> & { history: History }> {
  const { series, recipe, files } = prepared;
  const { leftOut, median, clip } = recipe.maps.statistics;
  const selection = keptFrames(series, recipe.series.frames, leftOut);
  if (clip !== null) requireFrames(series, selection, 3, 'a clipped mean');
  const wanted = {
    median,
    clip: clip === null ? undefined : { sigmas: clip, poolsNoise: false },
  };
  const gathered = await gatherInParts(prepared, selection, wanted, context);
  const used = rangesOf(selection.indices);
  const own = historyOf(prepared);
  const history = { ...own, oneCount: own.oneCount / selection.indices.length };
  const isRaw = prepared.corrections.every(({ kind }) => kind === 'offset' || kind === 'divisor');
  return {
    ...{ ...gathered, recipe, used, files, history, simulated: series.simulated },
    exposure: history.header.exposure?.value,
    largestValid: isRaw ? prepared.validity.validHigh : undefined,
    record: recordDatasets(prepared, {}, history),
  };
}

/** The statistics that the recipe asks for. `withIntensities` costs one more pass. */
export async function deriveStatistics(
  prepared: Prepared,
  context: PartsContext,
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
  const others = [
    ...(derived.others ?? []),
    vector('/entry/frames/index', selection.indices),
    vector('/entry/frames/mean', perFrame, 'ADU'),
  ];
  return { ...derived, others };
}
