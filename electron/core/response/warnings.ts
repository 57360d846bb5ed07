import type { Recipe, Shape } from '../../contract/recipe.ts';
import type { Header } from '../../contract/series.ts';
import { differ } from '../geometry/warnings.ts';
import type { Series } from '../series/series.ts';
import { at, typicalOf } from '../statistics/typical.ts';

export function exposureWarnings(darkName: string, dark: Header, lit: Header, whose: string): string[] {
  const [darkExposure, exposure] = [dark.exposure?.value, lit.exposure?.value];
  if (!exposure || !darkExposure || !differ(exposure, darkExposure, 0.001)) return [];
  return [`${darkName}: this dark's exposure is ${darkExposure} s, but ${whose} is ${exposure} s.`];
}

export function flatAppliedWarnings({ header: { flatApplied }, source }: Series): string[] {
  if (!flatApplied?.value) return [];
  return [`${source}: its header says that a flat field was already applied (${flatApplied.source}).`];
}

/** A flat of raw JUNGFRAU frames is 2 at the double pixels, which so evens them out by itself. */
export function sharedTwiceWarnings(
  { jungfrau, flat }: Recipe,
  values: Float32Array,
  [rows, columns]: Shape,
): string[] {
  if (!jungfrau.enabled || jungfrau.doublePixels !== 'share') return [];
  const ratio = typicalOf(rows, (row) => at(values, row * columns + 255) / at(values, row * columns + 254));
  return ratio > 1.5
    ? [`${flat.file ?? ''}: this flat evens out the double pixels, and sharing halves them again.`]
    : [];
}
