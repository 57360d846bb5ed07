import type { Device } from '../../contract/devices.ts';
import { correctionOf } from '../correction/request.ts';
import type { FramePlan } from '../native/file-types.ts';
import { runJob, type JobOptions } from '../native/run-job.ts';
import { statisticsKernels, type ClipSettings, type ReduceRequest, type ReduceResult } from '../native/statistics.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { emptyTotals, type Totals } from './totals.ts';

export interface DeviceJob extends JobOptions {
  devices: Device[];
}

export interface Wanted {
  median?: boolean;
  clip?: Omit<ClipSettings, 'quantum'>;
  window?: ReduceRequest['window'];
}

export interface Gathered extends Omit<ReduceResult, 'hasOffset' | 'hasScale'> {
  totals: Totals;
  median?: Float64Array;
  clipped?: Totals;
  /** Of devices that failed. */
  warnings: string[];
}

/**
 * Each pixel's statistics over the plan's frames, shared among the devices. A dark and a divisor are a straight line
 * for each pixel, so the raw values are summed, exactly, and the line is applied to the result.
 */
export async function gather(prepared: Prepared, plan: FramePlan, wanted: Wanted, job: DeviceJob): Promise<Gathered> {
  const { maps, recipe } = prepared;
  const pixels = plan.rows * plan.columns;
  const isCorrected = maps.jungfrau !== undefined || maps.linearity !== undefined;
  const totals = emptyTotals(plan, isCorrected ? 'float32' : plan.dtype);
  const clipped = wanted.clip && emptyTotals(plan, totals.dtype);
  const median = wanted.median ? new Float64Array(pixels) : undefined;
  const [offset, scale] = [new Float32Array(pixels), new Float32Array(pixels)];
  const request = {
    ...correctionOf(prepared, job.devices),
    ...{ plan, isCorrected, window: wanted.window, moments: totals.moments, median, offset, scale },
    clip: wanted.clip && clipped && { ...wanted.clip, quantum: recipe.noise.gain || 1, moments: clipped.moments },
  };
  const stages = wanted.clip ? 4 : wanted.median ? 2 : 1;
  const frames = plan.runs.reduce((sum, { count }) => sum + count, 0);
  const onProgress = (done: number): void => job.onProgress?.(Math.floor(done / stages), frames);
  const { hasOffset, hasScale, ...result } = await runJob(statisticsKernels.reduceFrames, request, {
    signal: job.signal,
    onProgress,
  });
  const line = { offset: hasOffset ? offset : undefined, scale: hasScale ? scale : undefined };
  const warnings = job.devices.flatMap(({ id, name }, i) => {
    const failure = result.shares[i]?.failure;
    return failure === undefined ? [] : `${id} (${name}) failed, and the other devices took its frames. ${failure}`;
  });
  return { ...result, totals: { ...totals, line }, median, clipped: clipped && { ...clipped, line }, warnings };
}
