import { FiducialError } from '../../../model/errors.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import { basisOf } from '../../../model/results/basis.ts';
import type { Estimate, Transfer } from '../../../model/summaries/maps.ts';
import type { Context } from '../../base/context.ts';
import type { Summary } from '../../base/native/statistics.ts';
import { inSteps } from '../../base/progress.ts';
import { at, countPixels, imageOf, typicalOf } from '../../base/typical.ts';
import { vector, type Dataset, type DerivedMaps } from '../../frames/maps-file.ts';
import { requireFrames } from '../../frames/series/kept-frames.ts';
import { gather } from '../statistics/gather.ts';
import { measureIntensities } from '../statistics/intensities.ts';
import { summarise } from '../statistics/totals.ts';
import { flickerOf } from './flat.ts';
import { levelsOf, type Level } from './levels.ts';
import { openSource, requireSameShape, withoutCosmics, type OpenedSource, type RobustSeries } from './sources.ts';
import { correctionAt, fitTransfer, slopeAt, type TransferPoint } from './transfer-fit.ts';

const mostSaturatedShare = 0.01;

interface Darks extends RobustSeries {
  source: OpenedSource;
}

/** One level's pixels. The variance is NaN where it is unknown, or where a cosmic ray or a defect swells it. */
interface LevelImages {
  signal: Float32Array;
  variance: Float32Array;
  frames: number;
  isSaturated: boolean;
  files: string[];
  notices: Notice[];
}

/** A sample variance over its expectation, so many σ from the middle of its distribution (Wilson and Hilferty). */
function varianceRatioAt(sigmas: number, frames: number): number {
  const spread = 2 / (9 * (frames - 1));
  return (1 - spread + sigmas * Math.sqrt(spread)) ** 3;
}

function soundVariance({ variance, count }: Summary, signal: Float32Array, frames: number, darks: Darks): Float32Array {
  const pixels = signal.length;
  const floor = darks.typicalVariance / varianceRatioAt(0, darks.source.frames) + (darks.isWhole ? 0.25 : 0);
  const level = Math.max(
    0,
    typicalOf(pixels, (i) => at(signal, i)),
  );
  const typical = Math.max(floor, typicalOf(pixels, (i) => at(variance, i)) / varianceRatioAt(0, frames));
  const limit = varianceRatioAt(5, frames);
  return imageOf(pixels, (i) => {
    const expected = typical * (level > 0 ? Math.max(1, at(signal, i) / level) : 1);
    return count[i] === frames && at(variance, i) <= limit * expected ? at(variance, i) : NaN;
  });
}

async function measureLevel(recipe: Recipe, level: Level, darks: Darks, context: Context): Promise<LevelImages> {
  const source = await openSource(recipe, level.source);
  const { series, selection, frames, files } = source;
  requireSameShape(source, darks.source);
  requireFrames(series, selection, 2, 'a level of the photon transfer');
  const { totals, notices } = await gather(source, selection.plan, {}, context);
  const summary = await summarise(totals);
  const { mean, variance, saturated } = summary;
  const signal = imageOf(mean.length, (i) => at(mean, i) - at(darks.mean, i));
  const intensities = await measureIntensities(source, selection, { ...context, onProgress: undefined });
  const flicker = flickerOf({ ...intensities, outliers: [] }, darks);
  // In the dark, frames differ by their offset and not by their light.
  const isLit = typicalOf(mean.length, (i) => at(signal, i)) > Math.sqrt(darks.typicalVariance);
  const sound = soundVariance(summary, signal, frames, darks);
  return {
    ...{ signal, frames, files, notices: [...series.notices, ...notices] },
    variance: isLit ? sound.map((value, i) => value - flicker * at(signal, i) ** 2) : sound,
    isSaturated: countPixels(variance.length, (i) => at(saturated, i) > 0) > mostSaturatedShare * variance.length,
  };
}

function pointOf({
  signal,
  variance,
  frames,
}: Pick<LevelImages, 'signal' | 'variance' | 'frames'>): Pick<TransferPoint, 'powers' | 'variance'> {
  let [count, first, second, third, total] = [0, 0, 0, 0, 0];
  for (let i = 0; i < signal.length; i++) {
    const value = at(signal, i);
    if (Number.isNaN(value + at(variance, i))) continue;
    count++;
    first += value;
    second += value * value;
    third += value * value * value;
    total += at(variance, i);
  }
  const mean = (sum: number): number => (count > 0 ? sum / count : 0);
  const unevenness = first > 0 ? Math.min(4, (second * count) / first ** 2) : 1;
  const sigma = Math.abs(mean(total)) * Math.sqrt(mean((2 * unevenness) / (frames - 1)));
  const powers: TransferPoint['powers'] = [mean(first), mean(second), mean(third)];
  return { powers, variance: { value: mean(total), sigma } };
}

function readVarianceOf(darks: Darks): Estimate {
  const { frames } = darks.source;
  const signal = new Float32Array(darks.mean.length);
  return pointOf({ signal, variance: soundVariance(darks, signal, frames, darks), frames }).variance;
}

/** The same fit for each pixel alone. It takes the levels again, so that one is in memory at a time. */
async function gainPlanes(
  { gain, readNoise, coefficients }: Transfer,
  levels: (() => Promise<LevelImages>)[],
  pixels: number,
): Promise<DerivedMaps['planes']> {
  const [weights, sums] = [new Float64Array(pixels), new Float64Array(pixels)];
  for (const measure of levels) {
    const { signal, variance, frames } = await measure();
    signal.forEach((value, i) => {
      if (!(value > 0) || Number.isNaN(at(variance, i))) return;
      const shot = (value * correctionAt(coefficients, value)) / slopeAt(coefficients, value) ** 2;
      const weight = (frames - 1) / (2 * (readNoise.value ** 2 + gain.value * shot) ** 2);
      weights[i] = at(weights, i) + weight * shot * shot;
      sums[i] = at(sums, i) + weight * shot * (at(variance, i) - readNoise.value ** 2);
    });
  }
  return {
    gain: { values: imageOf(pixels, (i) => at(sums, i) / at(weights, i)), unit: 'ADU/photon' },
    gain_variance: { values: imageOf(pixels, (i) => 1 / (at(weights, i) || NaN)), unit: 'ADU^2/photon^2' },
  };
}

/** Gain, read noise, full well and non-linearity, from the recipe's darks and its flats at several levels. */
export async function deriveTransfer(given: Recipe, context: Context): Promise<DerivedMaps> {
  // The gain is what is measured here, so an earlier one takes no part.
  const { noise, geometry } = basisOf('transfer', given);
  const recipe = { ...given, noise, geometry };
  if (recipe.maps.darks.files.length === 0) {
    throw new FiducialError('bad-option', 'The photon transfer needs dark frames.', { setting: 'darks' });
  }
  const levels = levelsOf(recipe.maps.transfer, 2);
  const source = await openSource(recipe, recipe.maps.darks);
  requireFrames(source.series, source.selection, 2, 'the read noise');
  const flatFrames = levels.reduce((sum, level) => sum + level.frames, 0);
  const step = inSteps(context, source.frames + 2 * flatFrames);
  const darks = { ...(await withoutCosmics(source, step(source.frames))), source };
  const { rows, columns, simulated } = source.series;

  const [notices, files] = [[...darks.notices], [...source.files]];
  const points: (TransferPoint & { measure: () => Promise<LevelImages> })[] = [];
  for (const level of levels) {
    const measure = (): Promise<LevelImages> => measureLevel(recipe, level, darks, step(level.frames));
    const images = await measure();
    points.push({ ...pointOf(images), exposure: level.exposure, isSaturated: images.isSaturated, measure });
    notices.push(...images.notices);
    files.push(...images.files);
  }
  const ceiling = source.validity.validHigh - typicalOf(rows * columns, (i) => at(darks.mean, i));
  // Of a saturated level only the weakest pixels are left, whose signal says nothing.
  for (const point of points) if (point.isSaturated) point.powers[0] = ceiling;
  points.sort((a, b) => a.powers[0] - b.powers[0]);
  const transfer = fitTransfer(points, readVarianceOf(darks), ceiling);
  if (!transfer.fullWell)
    notices.push(warning('full-well', 'No level reaches the full well, which so lies above the brightest.'));

  const used = points.filter((_, i) => transfer.levels[i]?.isUsed).map(({ measure }) => measure);
  const column = (name: string, units: string, of: (level: Transfer['levels'][number]) => number): Dataset =>
    vector(`/entry/transfer/${name}`, transfer.levels.map(of), units);
  return {
    report: {
      kind: 'transfer',
      rows,
      columns,
      framesUsed: { darks: source.frames, flats: flatFrames },
      transfer,
      notices,
    },
    planes: await gainPlanes(transfer, used, rows * columns),
    others: [
      column('signal', 'ADU', ({ signal }) => signal),
      column('variance', 'ADU^2', ({ variance }) => variance.value),
      column('variance_errors', 'ADU^2', ({ variance }) => variance.sigma),
      column('exposure', 's', ({ exposure }) => exposure ?? NaN),
    ],
    ...{ recipe, simulated, files },
  };
}
