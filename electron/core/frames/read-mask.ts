import { FiducialError } from '../../model/errors.ts';
import type { Input } from '../../model/input.ts';
import type { Shape } from '../../model/recipe.ts';
import { native } from '../base/native/addon.ts';
import type { FramePlan } from '../base/native/file-types.ts';
import { runNative } from '../base/native/run-native.ts';
import { openSeries, requireShape, selectFrames } from './series/series.ts';

/** NXmx rejects a pixel for any of its mask's low 16 bits; the others are only tags. */
export const nxmxRejectingBits = 0xffff;

/** With `bits` of 0, any value but zero masks. */
export async function readBitmap(plan: FramePlan, bits: number): Promise<Uint8Array> {
  const into = new Uint8Array(plan.rows * plan.columns);
  await runNative(native.readMask, { plan, bits, into });
  return into;
}

/** A mask file in which nonzero is bad, with its rows in the order of the frames'. */
export async function readMaskFile(input: Input, shape: Shape, bits = 0): Promise<Uint8Array> {
  const series = openSeries([input], 'mask');
  requireShape(series, 'mask', shape);
  if (series.frames !== 1) {
    throw new FiducialError(
      'unsupported-file',
      `${series.source}: holds ${series.frames} images, and a mask is one image.`,
    );
  }
  return readBitmap(selectFrames(series, null).plan, bits);
}
