import { FiducialError } from '../../../model/errors.ts';
import { holdsFrame } from '../../../model/frame-ranges.ts';
import { Defect } from '../../../model/mask/defects.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { MapSettings } from '../../../model/recipe/maps.ts';
import type { Intensities, MapsReport } from '../../../model/summaries/maps.ts';
import { native } from '../../base/native/addon.ts';
import { runNative } from '../../base/native/run-native.ts';
import type { Grid } from '../../base/native/statistics.ts';
import { at, countPixels, imageOf, typicalOf } from '../../base/typical.ts';
import { varianceOfMean, type RobustSeries } from './sources.ts';
import { correctionAt, slopeAt } from './transfer-fit.ts';

export interface Floods extends Grid {
  darks: RobustSeries;
  flats: RobustSeries;
  /** For messages. */
  source: string;
}

const mostSaturatedShare = 0.05;
const leastSignalToNoise = 3;
const coarseFlatShare = 0.05;

const percent = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;

/** Many lit pixels share one largest value where a converter clips below its type's maximum. */
function pixelsAtCeiling({ darks, flats }: Floods): { pixels: number; ceiling: number } {
  const ceiling = flats.max.reduce((most, value) => (value > most ? value : most), -Infinity);
  const isNoiseless =
    !(darks.typicalVariance > 0 || flats.typicalVariance > 0) && !Number.isInteger(Math.log2(ceiling + 1));
  const isTelling = ceiling >= 255 && !isNoiseless;
  return { pixels: isTelling ? countPixels(flats.max.length, (i) => flats.max[i] === ceiling) : 0, ceiling };
}

export function requireUnsaturated(floods: Floods): void {
  const { count, saturated } = floods.flats;
  const present = countPixels(count.length, (i) => at(count, i) + at(saturated, i) > 0);
  const marked = countPixels(count.length, (i) => at(saturated, i) > 0.1 * at(count, i));
  const { pixels, ceiling } = pixelsAtCeiling(floods);
  if (Math.max(marked, pixels) <= Math.max(2, mostSaturatedShare * present)) return;
  const cause =
    marked >= pixels
      ? `${percent(marked / present)} of the pixels are overloaded`
      : `${percent(pixels / present)} of the pixels stop at ${ceiling}`;
  throw new FiducialError('bad-option', `${floods.source}: these flats are saturated: ${cause}. Use less light.`);
}

/** Gives a warning for flats that are lit, but only just. */
export function requireLit({ darks, flats, source }: Floods): Notice[] {
  const pixels = flats.mean.length;
  const signalAt = (i: number): number => at(flats.mean, i) - at(darks.mean, i);
  const signal = typicalOf(pixels, signalAt);
  const known = typicalOf(pixels, (i) => varianceOfMean(flats, i) + varianceOfMean(darks, i));
  // Single frames have no variance, but neighbours differ by at least their noise.
  const byNeighbours = (): number => 1.05 * typicalOf(pixels - 1, (i) => Math.abs(signalAt(i + 1) - signalAt(i)));
  const error = Number.isNaN(known) ? byNeighbours() || 0 : Math.sqrt(known);
  if (!(signal > leastSignalToNoise * error)) {
    const figures = `${Number(signal.toPrecision(3))} ± ${Number(error.toPrecision(2))}`;
    throw new FiducialError(
      'bad-option',
      `${source}: these flats are unlit: a typical pixel is ${figures} above the dark.`,
    );
  }
  if (error < coarseFlatShare * signal) return [];
  return [
    warning(
      'flat-noisy',
      `the flat is uncertain by ${percent(error / signal)} a pixel. Take more frames, or more light.`,
      { file: source },
    ),
  ];
}

/** The relative variance of the light from frame to frame. It moves all pixels alike, and so not the flat. */
export function flickerOf({ frames, means, outliers }: Intensities, darks: RobustSeries): number {
  const lit = means.filter((mean, i): mean is number => mean !== null && !holdsFrame(outliers, at(frames, i)));
  if (lit.length < 2) return 0;
  const level = lit.reduce((sum, mean) => sum + mean) / lit.length;
  const variance = lit.reduce((sum, mean) => sum + (mean - level) ** 2, 0) / (lit.length - 1);
  return variance / (level - typicalOf(darks.mean.length, (i) => at(darks.mean, i))) ** 2;
}

interface FlatSettings extends Pick<MapSettings, 'removeShape'>, Pick<MapsReport, 'doublePixels'> {
  defects: Uint32Array;
  flicker: number;
  linearity: number[];
}

/** A divisor whose median over the sound pixels is 1. It is 0, which makes a pixel invalid, where that is dead. */
export async function flatOf(
  { rows, columns, darks, flats }: Floods,
  { defects, doublePixels, flicker, linearity, removeShape }: FlatSettings,
): Promise<{ flat: Float32Array; variance: Float32Array; illumination?: Float32Array }> {
  const pixels = rows * columns;
  const rawAt = (i: number): number => at(flats.mean, i) - at(darks.mean, i);
  const signal = imageOf(pixels, (i) => rawAt(i) * correctionAt(linearity, rawAt(i)));
  const sound = imageOf(pixels, (i) => (defects[i] ? NaN : at(signal, i)));
  const illumination = removeShape.enabled ? new Float32Array(pixels) : undefined;
  if (illumination) {
    const width = removeShape.width ?? Math.max(4, rows / 16, columns / 16);
    const [down, across] = [new Set(doublePixels?.rows), new Set(doublePixels?.columns)];
    const image = sound.map((value, i) => (down.has(Math.floor(i / columns)) || across.has(i % columns) ? NaN : value));
    await runNative(native.fitIllumination, { rows, columns, image, width, shape: illumination });
  }
  const lightAt = (i: number): number => illumination?.[i] ?? 1;
  const values = imageOf(pixels, (i) => at(sound, i) / lightAt(i));
  const { median } = await runNative(native.describeMap, { values, isExact: true });
  const flat = imageOf(pixels, (i) =>
    at(defects, i) & Defect.dead ? 0 : Math.max(0, at(signal, i)) / (median * lightAt(i)),
  );
  const variance = imageOf(pixels, (i) => {
    const own = Math.max(0, varianceOfMean(flats, i) - (flicker * rawAt(i) ** 2) / at(flats.count, i));
    return (own + (varianceOfMean(darks, i) || 0)) * (slopeAt(linearity, rawAt(i)) / (median * lightAt(i))) ** 2;
  });
  return { flat, variance, illumination };
}
