import type { Limits, Picture } from '../../contract/view.ts';
import type { Scale } from '../../model/display/scales.ts';
import { native } from '../base/native/addon.ts';
import type { Spread } from '../base/native/view.ts';
import type { Scene } from './scene.ts';

const bins = 96;
/** Where the histogram's axis turns logarithmic, as a share of the automatic limits' distance. */
const knees: Record<Scale, number> = { linear: 1, sqrt: 0.2, log: 0.05 };

export interface Contrast {
  limits: Limits;
  histogram: Picture['histogram'];
}

/**
 * Bins are narrow about `origin` and widen logarithmically from `knee` on, so that one axis holds both the background
 * and a hot pixel. Values beyond its ends are counted in the bins there.
 */
function histogramOf(samples: Float64Array, [from, to]: Limits, origin: number, knee: number): Picture['histogram'] {
  const warp = (value: number): number => Math.asinh((value - origin) / knee);
  const [start, step] = [warp(from), (warp(to) - warp(from)) / bins];
  const edges = Float64Array.from({ length: bins + 1 }, (_, bin) => origin + knee * Math.sinh(start + bin * step));
  [edges[0], edges[bins]] = [from, to];
  const counts = new Uint32Array(bins);
  native.countInBins({ values: samples, edges, counts });
  return { edges, counts };
}

function contrastFrom(
  { limits: [low, high], range: [least, greatest], samples }: Spread,
  scale: Scale,
  isSigned: boolean,
): Contrast {
  if (isSigned) {
    const reach = least === greatest ? Math.abs(least) || 1 : Math.max(Math.abs(low), Math.abs(high));
    const end = Math.max(1.5 * reach, Math.min(100 * reach, Math.max(-least, greatest)));
    return { limits: [-reach, reach], histogram: histogramOf(samples, [-end, end], 0, reach / 2) };
  }
  const span = high - low;
  const ends: Limits = [
    Math.min(low, Math.max(least, low - span / 20)),
    Math.max(high + span / 4, Math.min(greatest, high + (4 * span) / knees[scale])),
  ];
  return { limits: [low, high], histogram: histogramOf(samples, ends, low, span * knees[scale]) };
}

const known = new WeakMap<object, Map<string, Contrast>>();

/** Automatic limits and the histogram, both of valid pixels only. Signed data get limits about zero. */
export function contrastOf({ image, version, layer }: Scene, scale: Scale, isSigned: boolean): Contrast {
  const byKey = known.get(version) ?? new Map<string, Contrast>();
  const key = `${layer} ${scale} ${isSigned}`;
  const nothing: Spread = { limits: [0, 1], range: [0, 1], samples: new Float64Array() };
  const contrast = byKey.get(key) ?? contrastFrom(native.spreadOfValues(image) ?? nothing, scale, isSigned);
  known.set(version, byKey.set(key, contrast));
  return contrast;
}
