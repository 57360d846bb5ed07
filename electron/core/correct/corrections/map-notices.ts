import { warning, type Notice } from '../../../model/notice.ts';
import type { Recipe, Shape } from '../../../model/recipe.ts';
import type { Header } from '../../../model/series.ts';
import { at, typicalOf } from '../../base/typical.ts';
import type { Series } from '../../frames/series/series.ts';
import { differ } from '../../instrument/placement/geometry-notices.ts';

export function exposureNotices(darkName: string, dark: Header, lit: Header, whose: string): Notice[] {
  const [darkExposure, exposure] = [dark.exposure?.value, lit.exposure?.value];
  if (!exposure || !darkExposure || !differ(exposure, darkExposure, 0.001)) return [];
  return [
    warning('exposure-differs', `this dark's exposure is ${darkExposure} s, but ${whose} is ${exposure} s.`, {
      file: darkName,
    }),
  ];
}

export function flatAppliedNotices({ header: { flatApplied }, source }: Series): Notice[] {
  if (!flatApplied?.value) return [];
  return [
    warning('flat-applied', `its header says that a flat field was already applied (${flatApplied.source}).`, {
      file: source,
    }),
  ];
}

/** A flat of raw JUNGFRAU frames is 2 at the double pixels, which so evens them out by itself. */
export function sharedTwiceNotices({ jungfrau, flat }: Recipe, values: Float32Array, [rows, columns]: Shape): Notice[] {
  if (!jungfrau.enabled || jungfrau.doublePixels !== 'share') return [];
  const ratio = typicalOf(rows, (row) => at(values, row * columns + 255) / at(values, row * columns + 254));
  return ratio > 1.5
    ? [
        warning('counted-twice', `this flat evens out the double pixels, and sharing halves them again.`, {
          file: flat.file?.file,
        }),
      ]
    : [];
}
