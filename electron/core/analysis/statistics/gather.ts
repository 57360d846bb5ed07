import { warning, type Notice } from '../../../model/notice.ts';
import type { Context } from '../../base/context.ts';
import { native } from '../../base/native/addon.ts';
import type { FramePlan } from '../../base/native/file-types.ts';
import { runNative } from '../../base/native/run-native.ts';
import type { ClipSettings, ReduceRequest, ReduceResult } from '../../base/native/statistics.ts';
import type { Prepared } from '../../correct/prepared.ts';
import { correctionOf } from '../../correct/request.ts';
import { emptyTotals, type Totals } from './totals.ts';

export interface Wanted {
  /** The number in the series of each of the plan's frames. A scale for each frame needs them. */
  frames?: number[];
  median?: boolean;
  clip?: Omit<ClipSettings, 'quantum'>;
  window?: ReduceRequest['window'];
  /** Totals of the same series that hold zeros, in place of new ones. */
  into?: Totals;
}

export interface Gathered extends Omit<ReduceResult, 'hasOffset' | 'hasScale'> {
  totals: Totals;
  median?: Float64Array;
  clipped?: Totals;
  /** Of devices that failed. */
  notices: Notice[];
}

/**
 * Each pixel's statistics over the plan's frames, shared among the devices. Offsets and divisors are a straight line
 * for each pixel, so the raw values are summed, exactly, and the line is applied to the result. Under any other kind
 * of correction, the corrected values are summed.
 */
export async function gather(prepared: Prepared, plan: FramePlan, wanted: Wanted, context: Context): Promise<Gathered> {
  const { corrections, recipe } = prepared;
  const pixels = plan.rows * plan.columns;
  const isCorrected = corrections.some(({ kind }) => kind !== 'offset' && kind !== 'divisor');
  const totals = wanted.into ?? emptyTotals(plan, isCorrected ? 'float32' : plan.dtype);
  const clipped = wanted.clip && emptyTotals(plan, totals.dtype);
  const median = wanted.median ? new Float64Array(pixels) : undefined;
  const [offset, scale] = [new Float32Array(pixels), new Float32Array(pixels)];
  const request = {
    ...correctionOf(prepared, context.devices, wanted.frames),
    ...{ plan, isCorrected, window: wanted.window, moments: totals.moments, median, offset, scale },
    clip: wanted.clip && clipped && { ...wanted.clip, quantum: recipe.noise.gain || 1, moments: clipped.moments },
  };
  const stages = wanted.clip ? 4 : wanted.median ? 2 : 1;
  const frames = plan.stretches.reduce((sum, { count }) => sum + count, 0);
  const onProgress = (done: number): void => context.onProgress?.(Math.floor(done / stages), frames);
  const { hasOffset, hasScale, ...result } = await runNative(native.reduceFrames, request, {
    signal: context.signal,
    onProgress,
  });
  const line = { offset: hasOffset ? offset : undefined, scale: hasScale ? scale : undefined };
  const notices = context.devices.flatMap(({ id, name }, i) => {
    const failure = result.shares[i]?.failure;
    return failure === undefined
      ? []
      : warning('device-failed', `${id} (${name}) failed, and the other devices took its frames. ${failure}`);
  });
  return { ...result, totals: { ...totals, line }, median, clipped: clipped && { ...clipped, line }, notices };
}
