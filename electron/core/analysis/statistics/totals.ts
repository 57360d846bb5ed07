import type { Dtype } from '../../../model/series.ts';
import { native } from '../../base/native/addon.ts';
import { runNative } from '../../base/native/run-native.ts';
import type { Grid, Line, Summary } from '../../base/native/statistics.ts';

/** Each pixel's sums over some frames, laid out as in native/kernels/statistics.h. They merge in any order. */
export interface Totals extends Grid {
  /** Of the samples. */
  dtype: Dtype;
  moments: BigUint64Array;
  line: Line;
}

export const wordsPerPixel = (dtype: Dtype): number => native.momentBytes({ dtype }) / 8;

export function emptyTotals({ rows, columns }: Grid, dtype: Dtype): Totals {
  return { rows, columns, dtype, moments: new BigUint64Array(rows * columns * wordsPerPixel(dtype)), line: {} };
}

export async function summarise({ rows, columns, dtype, moments, line }: Totals): Promise<Summary> {
  const values = (): Float64Array => new Float64Array(rows * columns);
  const counts = (): Uint32Array => new Uint32Array(rows * columns);
  const summary = {
    ...{ mean: values(), variance: values(), min: values(), max: values() },
    ...{ count: counts(), saturated: counts(), error: counts(), outside: counts() },
  };
  await runNative(native.summariseMoments, { dtype, moments, ...line, ...summary });
  return summary;
}
