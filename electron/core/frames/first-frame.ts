import { Flag } from '../../model/mask/pixel.ts';
import type { FrameStatistics } from '../../model/series.ts';
import type { Validity } from '../base/native/correction.ts';
import { native } from '../base/native/addon.ts';
import { runNative } from '../base/native/run-native.ts';
import { planOfFirstFrame, type Series } from './series/series.ts';

/** Classifies the first frame that has data, on the CPU. `flags` receives each pixel's class. */
export async function firstFrameStatistics(
  series: Series,
  validity: Validity,
  mask?: Uint8Array,
  flags?: Uint8Array,
): Promise<FrameStatistics | undefined> {
  const { statistics } = await runNative(native.correct, {
    plan: planOfFirstFrame(series),
    validity,
    maps: { mask },
    noise: { model: 'poisson', gain: 1, readNoise: 0 },
    devices: [{}],
    outputs: { flags },
  });
  return statistics[0];
}

/** 1 where the first frame holds an error value, masked or not. That is how a PILATUS marks its bad pixels. */
export async function errorPixels(series: Series, validity: Validity): Promise<Uint8Array | undefined> {
  const flags = new Uint8Array(series.rows * series.columns);
  if (!(await firstFrameStatistics(series, validity, undefined, flags))?.error) return undefined;
  const errors = new Uint8Array(flags.length);
  native.paintMask({ mask: errors, set: 1, where: { mask: flags, layers: Flag.error } });
  return errors;
}
