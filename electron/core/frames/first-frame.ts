import { Flag } from '../../model/mask/pixel.ts';
import type { FrameStatistics } from '../../model/series.ts';
import type { Validity } from '../base/native/correction.ts';
import type { FramePlan, Pixels } from '../base/native/file-types.ts';
import { native } from '../base/native/addon.ts';
import { runNative } from '../base/native/run-native.ts';
import { readFrame } from './read-frame.ts';
import { layoutOf, planOfFirstFrame, type Series } from './series/series.ts';
import { validityOf } from './series/validity.ts';

async function statisticsOf(
  plan: FramePlan,
  validity: Validity,
  mask?: Uint8Array,
  flags?: Uint8Array,
): Promise<FrameStatistics | undefined> {
  const { statistics } = await runNative(native.correct, {
    plan,
    validity,
    maps: { mask },
    noise: { model: 'poisson', gain: 1, readNoise: 0 },
    devices: [{}],
    outputs: { flags },
  });
  return statistics[0];
}

/** Classifies the first frame that has data, on the CPU. `flags` receives each pixel's class. */
export const firstFrameStatistics = (
  series: Series,
  validity: Validity,
  mask?: Uint8Array,
  flags?: Uint8Array,
): Promise<FrameStatistics | undefined> => statisticsOf(planOfFirstFrame(series), validity, mask, flags);

/** The same frame for several questions. It is read once, if at all. */
export class FirstFrame {
  private read?: Promise<Pixels>;
  private extremes?: Promise<FrameStatistics | undefined>;

  constructor(readonly series: Series) {}

  pixels(): Promise<Pixels> {
    return (this.read ??= readFrame(planOfFirstFrame(this.series)));
  }

  async statistics(validity: Validity, mask?: Uint8Array): Promise<FrameStatistics | undefined> {
    const { dtype, rows, columns } = layoutOf(this.series);
    const stretch = { file: '', source: { kind: 'memory', frames: await this.pixels() }, first: 0, count: 1 } as const;
    return statisticsOf({ dtype, rows, columns, stretches: [stretch] }, validity, mask);
  }

  /** Of all values but the markers of its type. */
  range(): Promise<FrameStatistics | undefined> {
    return (this.extremes ??= this.statistics(validityOf({ dtype: this.series.dtype, markers: 'auto' }).validity));
  }
}

/** 1 where the first frame holds an error value, masked or not. That is how a PILATUS marks its bad pixels. */
export async function errorPixels(series: Series, validity: Validity): Promise<Uint8Array | undefined> {
  const flags = new Uint8Array(series.rows * series.columns);
  if (!(await firstFrameStatistics(series, validity, undefined, flags))?.error) return undefined;
  const errors = new Uint8Array(flags.length);
  native.paintMask({ mask: errors, set: 1, where: { mask: flags, layers: Flag.error } });
  return errors;
}
