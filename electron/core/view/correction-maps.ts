import type { CorrectionMaps } from '../native/module.ts';

/** Every per-pixel map that a recipe corrects with, by name. Some hold several planes. */
export function correctionMapsOf(maps: CorrectionMaps): Map<string, Float32Array> {
  const entries = Object.entries<unknown>({ ...maps, ...maps.jungfrau });
  return new Map(entries.filter((entry): entry is [string, Float32Array] => entry[1] instanceof Float32Array));
}
