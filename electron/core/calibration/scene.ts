import { Flag } from '../../contract/pixel.ts';
import { correctionOf } from '../correction/request.ts';
import type { FramePlan } from '../native/file-types.ts';
import { native } from '../native/module.ts';
import { ringKernels } from '../native/rings.ts';
import { runJob } from '../native/run-job.ts';
import { keyOf, Memo } from '../recipe/memo.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { selectFrames, shapeOf } from '../series/series.ts';
import { gather, type DeviceJob } from '../statistics/gather.ts';
import { summarise } from '../statistics/totals.ts';
import type { Scene } from './probes.ts';

interface Pixels {
  image: Float32Array;
  flags: Uint8Array | Uint8ClampedArray;
  saturatedBits: number;
}

async function correctedFrame(prepared: Prepared, plan: FramePlan, { devices, signal }: DeviceJob): Promise<Pixels> {
  const outputs = {
    value: new Float32Array(plan.rows * plan.columns),
    flags: new Uint8Array(plan.rows * plan.columns),
  };
  await runJob(native.correct, { ...correctionOf(prepared, devices), plan, outputs }, { signal });
  return { image: outputs.value, flags: outputs.flags, saturatedBits: Flag.saturated };
}

async function meanFrame(prepared: Prepared, plan: FramePlan, job: DeviceJob): Promise<Pixels> {
  const { mean, saturated } = await summarise((await gather(prepared, plan, {}, job)).totals);
  return { image: new Float32Array(mean), flags: new Uint8ClampedArray(saturated), saturatedBits: 0xff };
}

/** The mean of the recipe's corrected frames, without hot pixels. */
export async function sceneOf(prepared: Prepared, job: DeviceJob): Promise<Scene> {
  const { series, recipe, distortion } = prepared;
  const { plan, indices } = selectFrames(series, recipe.series.frames);
  const pixels = await (indices.length === 1 ? correctedFrame : meanFrame)(prepared, plan, job);
  await runJob(ringKernels.cleanImage, { ...pixels, rows: plan.rows, columns: plan.columns }, { signal: job.signal });
  return { image: pixels.image, shape: shapeOf(series), distortion, signal: job.signal };
}

/** Keeps the last image, so that a change of locks or picks reads no frame again. */
export class SceneCache {
  private readonly memo = new Memo<Scene>();

  async of(prepared: Prepared, job: DeviceJob): Promise<Scene> {
    const { series, recipe, validity, maps, distortion } = prepared;
    const settings = keyOf([series.frames, recipe.series.frames, validity]);
    const scene = await this.memo.get([series, settings, ...Object.values<unknown>({ ...maps })], () =>
      sceneOf(prepared, job),
    );
    return { ...scene, distortion, signal: job.signal };
  }
}
