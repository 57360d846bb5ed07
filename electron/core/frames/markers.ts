// Which values of a series are no counts, beyond those that its type reserves.
import type { Header } from '../../model/series.ts';
import type { FirstFrame } from './first-frame.ts';
import { isFloat, typeRanges, type OwnMarkers } from './series/validity.ts';

const integrating =
  /integrating|jungfrau|m(o|oe|ö)nch|gotthard|agipd|epix|cspad|\blpd\b|dssc|citius|ccd|rayonix|perkin|varex|dexela|pixium|frelon|flat.?panel|cmos|apex|photon.?(i|\d)/i;
const counting =
  /count|pilatus|eiger|lambda|maxipix|medipix|timepix|merlin|xpad|hypix|pimega|mythen|pixirad|excalibur|tristan/i;

const namesIn = ({ detector, detectorType }: Header, others: (string | null | undefined)[] = []): string =>
  [detector?.value, detectorType?.value, ...others].join(' ');

/** Such detectors give negative values as data, where counting ones use them as markers. */
export const namesIntegratingDetector = (header: Header): boolean => integrating.test(namesIn(header));

/** `others` are the names that the catalogue or a geometry gives the detector. */
export const namesCounter = (header: Header, ...others: (string | null | undefined)[]): boolean =>
  !namesIntegratingDetector(header) && counting.test(namesIn(header, others));

const sampleSize = 20_000;
/** Of the pixels. Fewer negative ones are taken for bad pixels. */
const leastTail = 0.002;

/** Noise is scattered, and thins out away from 0. A gap is a stripe, and bad pixels share one value. */
async function hasNegativeTail(first: FirstFrame): Promise<boolean> {
  const { columns } = first.series;
  const pixels = await first.pixels();
  const isNegative = (at: number): boolean => (pixels[at] ?? -1) < 0;
  const scattered = new Map<number, number>();
  let [seen, zeros, all] = [0, 0, 0];
  // An odd step walks across the columns.
  for (let at = 0; at < pixels.length; at += 2 * Math.floor(pixels.length / sampleSize / 2) + 1) {
    const value = Number(pixels[at]);
    seen++;
    zeros += Number(value === 0);
    if (!(value < 0) || [1, columns].some((step) => isNegative(at - step) && isNegative(at + step))) continue;
    scattered.set(value, (scattered.get(value) ?? 0) + 1);
    all++;
  }
  if (all < Math.max(10, leastTail * seen)) return false;
  const commonest = Math.max(...scattered.values());
  const isNarrow = scattered.get(-1) === commonest && zeros > commonest && commonest > 2 * (scattered.get(-2) ?? 0);
  return isNarrow || (scattered.size > 3 && commonest < 0.75 * all);
}

async function negativeMarkersOf(first: FirstFrame, isCounter: boolean): Promise<OwnMarkers['negatives']> {
  const { dtype, header, history, levels } = first.series;
  const mayHaveAny = isCounter ? typeRanges[dtype][0] < 0 : dtype === 'int32' && !namesIntegratingDetector(header);
  if (!mayHaveAny || levels || (history && isFloat(dtype))) return undefined;
  const least = (await first.range())?.min ?? 0;
  // A mean of frames keeps the markers as they are, and other work on floats leaves true negative values.
  if (isFloat(dtype)) return least === -1 || least === -2 ? 'all' : undefined;
  if (least < -2 && !isCounter) return undefined;
  if (least < 0 && (await hasNegativeTail(first))) return undefined;
  return isCounter ? 'all' : 'small';
}

/** A sum of frames may keep their header, and go beyond its depth. */
export async function bitDepthOf(first: FirstFrame): Promise<number | undefined> {
  const { dtype, header } = first.series;
  const bits = header.bitDepth?.value ?? Infinity;
  if (isFloat(dtype) || 2 ** bits > typeRanges[dtype][1] || namesIntegratingDetector(header)) return undefined;
  return ((await first.range())?.max ?? 0) < 2 ** bits ? bits : undefined;
}

/** Undefined unless this pixel of a gap holds a multiple of 65535 that the frames' type does not explain. */
export async function summedMarkerAt(first: FirstFrame, pixel: number): Promise<number | undefined> {
  const { dtype, history, header, levels } = first.series;
  // An EIGER's own file, whose first frame need not be read for this.
  const isRaw = dtype === 'uint32' && header.bitDepth === undefined && header.saturation !== undefined;
  if (typeRanges[dtype][1] <= 65535 || history || levels || isRaw || (await bitDepthOf(first))) return undefined;
  const value = Number((await first.pixels())[pixel]);
  // 2³² - 1 is such a multiple too, and its sums may have wrapped round.
  const hasWrapped = dtype === 'uint32' && value > 2 ** 32 - 2 ** 15;
  const rounding = dtype === 'float32' && value > 2 ** 24 ? value * 2 ** -20 : 0;
  const isMultiple = value > 0 && Math.abs(value - 65535 * Math.round(value / 65535)) <= rounding;
  const isPlainMarker = value >= 2 ** 32 - 2 && value <= 2 ** 32;
  return (isMultiple || hasWrapped) && !isPlainMarker ? value : undefined;
}

/** `model` is the catalogue's name for the detector, if it has one. */
export async function ownMarkersOf(first: FirstFrame, model?: string): Promise<OwnMarkers> {
  const { header } = first.series;
  return {
    negatives: await negativeMarkersOf(first, namesCounter(header, model)),
    bitDepth: await bitDepthOf(first),
    marksBelowTop: /eiger|pilatus.?4|dectris/i.test(namesIn(header, [model])),
    underload: header.underload,
  };
}
