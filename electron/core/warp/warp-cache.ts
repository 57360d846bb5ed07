import type { Device } from '../../contract/devices.ts';
import { correctionOf } from '../correction/request.ts';
import { native } from '../native/module.ts';
import { runJob } from '../native/run-job.ts';
import { Memo } from '../recipe/memo.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { planOfFrame } from '../series/series.ts';
import { planWarp, type PlannedWarp } from './plan-warp.ts';

export const warpedPlanes = ['value', 'variance', 'flags'] as const;

/** Keeps the source positions, so that another frame or another dark costs only the kernel. */
export class WarpCache {
  private readonly planned = new Memo<PlannedWarp>();

  plan(prepared: Prepared): Promise<PlannedWarp> {
    const { recipe, series, distortion } = prepared;
    const settings = JSON.stringify([recipe.warp, recipe.geometry, recipe.solidAngle.enabled]);
    return this.planned.get([series, distortion, settings], () => planWarp(prepared));
  }

  async warpFrame(
    prepared: Prepared,
    frame: number,
    plane: (typeof warpedPlanes)[number],
    devices: Device[],
  ): Promise<Float32Array> {
    const { series } = prepared;
    const { table: warp } = await this.plan(prepared);
    const into = new (plane === 'flags' ? Uint8Array : Float32Array)(series.rows * series.columns);
    const request = { ...correctionOf(prepared, devices), plan: planOfFrame(series, frame), warp };
    await runJob(native.correct, { ...request, outputs: { [plane]: into } });
    return into instanceof Float32Array ? into : Float32Array.from(into);
  }
}
