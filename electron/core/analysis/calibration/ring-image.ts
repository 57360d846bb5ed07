import { Flag } from '../../../model/mask/pixel.ts';
import type { Context } from '../../base/context.ts';
import { leavesOf } from '../../base/leaves.ts';
import { keyOf, Memo } from '../../base/memo.ts';
import { native } from '../../base/native/addon.ts';
import { runNative } from '../../base/native/run-native.ts';
import type { Prepared } from '../../correct/prepared.ts';
import { correctionOf } from '../../correct/request.ts';
import { selectFrames, shapeOf, type FrameSelection } from '../../frames/series/series.ts';
import { gather } from '../statistics/gather.ts';
import { summarise } from '../statistics/totals.ts';
import type { RingImage } from './rings/probes.ts';
import { withUpright } from './rings/turn.ts';

interface Pixels {
  image: Float32Array;
  flags: Uint8Array | Uint8ClampedArray;
  saturatedBits: number;
}

async function correctedFrame(
  prepared: Prepared,
  { plan, indices }: FrameSelection,
  { devices, signal }: Context,
): Promise<Pixels> {
  const outputs = {
    value: new Float32Array(plan.rows * plan.columns),
    flags: new Uint8Array(plan.rows * plan.columns),
  };
  await runNative(native.correct, { ...correctionOf(prepared, devices, indices), plan, outputs }, { signal });
  return { image: outputs.value, flags: outputs.flags, saturatedBits: Flag.saturated };
}

async function meanFrame(prepared: Prepared, { plan, indices }: FrameSelection, context: Context): Promise<Pixels> {
  const { mean, saturated } = await summarise((await gather(prepared, plan, { frames: indices }, context)).totals);
  return { image: new Float32Array(mean), flags: new Uint8ClampedArray(saturated), saturatedBits: 0xff };
}

/** The mean of the corrected frames, without hot pixels, and not yet stood upright. */
export async function cleanImageOf(
  prepared: Prepared,
  context: Context,
  frames = prepared.recipe.series.frames,
): Promise<RingImage> {
  const { series, recipe, distortion } = prepared;
  const selection = selectFrames(series, frames);
  const { plan, indices } = selection;
  const pixels = await (indices.length === 1 ? correctedFrame : meanFrame)(prepared, selection, context);
  await runNative(native.cleanImage, { ...pixels, rows: plan.rows, columns: plan.columns }, { signal: context.signal });
  const levelled = { solidAngle: recipe.solidAngle.enabled, polarization: recipe.polarization.enabled };
  const [{ image }, turn] = [pixels, { flipsRows: false, flipsColumns: false, transposes: false }];
  return { image, shape: shapeOf(series), upright: image, turn, distortion, levelled, signal: context.signal };
}

export async function ringImageOf(prepared: Prepared, context: Context): Promise<RingImage> {
  const clean = await cleanImageOf(prepared, context);
  return { ...clean, ...(await withUpright(clean.image, clean.shape)) };
}

/** Keeps the last image, so that a change of locks or picks reads no frame again. */
export class RingImageCache {
  private readonly memo = new Memo<RingImage>();

  async of(prepared: Prepared, context: Context): Promise<RingImage> {
    const { series, recipe, validity, corrections, maps, distortion } = prepared;
    const settings = keyOf([series.frames, recipe.series.frames, validity]);
    const ringImage = await this.memo.get([series, settings, maps.mask, ...leavesOf(corrections)], () =>
      ringImageOf(prepared, context),
    );
    return { ...ringImage, distortion, signal: context.signal };
  }
}
