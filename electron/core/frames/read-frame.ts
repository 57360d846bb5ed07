import { arrayTypes, type FramePlan, type Pixels } from '../base/native/file-types.ts';
import { native } from '../base/native/addon.ts';
import { runNative } from '../base/native/run-native.ts';

/** The raw pixels of a plan of one frame. */
export async function readFrame(plan: FramePlan): Promise<Pixels> {
  const into = new arrayTypes[plan.dtype](plan.rows * plan.columns);
  await runNative(native.readFrames, { plan, into });
  return into;
}

export interface MapImage {
  rows: number;
  columns: number;
  /** NaN where there is no value. */
  values: Float32Array;
  /** Nonzero where there is no value. */
  flags?: Uint8Array;
}
