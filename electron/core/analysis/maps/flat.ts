import { FiducialError } from '../../../model/errors.ts';
import { holdsFrame } from '../../../model/frame-ranges.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { MapSettings } from '../../../model/recipe/maps.ts';
import type { Intensities, MapsReport } from '../../../model/summaries/maps.ts';
import { native } from '../../base/native/addon.ts';
import { runNative } from '../../base/native/run-native.ts';
import type { Grid } from '../../base/native/statistics.ts';
import { at, typicalOf } from '../../base/typical.ts';
import { varianceOfMean, type RobustSeries } from './sources.ts';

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

export function requireUnsaturated(floods: Floods): void {
  const { rows, columns, darks, flats } = floods;
  const { present, marked, ceiling, atCeiling } = native.measureOverload({ rows, columns, flats });
  // Many lit pixels share one largest value where a converter clips below its type's maximum.
  const isNoiseless =
    !(darks.typicalVariance > 0 || flats.typicalVariance > 0) && !Number.isInteger(Math.log2(ceiling + 1));
  const pixels = ceiling >= 255 && !isNoiseless ? atCeiling : 0;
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

export async function flatOf(
  { rows, columns, darks, flats }: Floods,
  { removeShape, ...settings }: FlatSettings,
): Promise<{ flat: Float32Array; variance: Float32Array; illumination?: Float32Array }> {
  const plane = (): Float32Array => new Float32Array(rows * columns);
  const planes = { flat: plane(), variance: plane(), illumination: removeShape.enabled ? plane() : undefined };
  const shapeWidth = removeShape.width ?? Math.max(4, rows / 16, columns / 16);
  await runNative(native.fillFlat, { rows, columns, darks, flats, shapeWidth, ...settings, ...planes });
  return planes;
}
