import { FiducialError } from '../../contract/errors.ts';
import type { Shape } from '../../contract/recipe.ts';
import type { FramePlan } from '../native/file-types.ts';
import { native } from '../native/module.ts';
import { runJob } from '../native/run-job.ts';
import { openSeries, requireShape, selectFrames } from '../series/series.ts';

/** NXmx rejects a pixel for any of its mask's low 16 bits; the others are only tags. */
export const nxmxRejectingBits = 0xffff;

/** With `bits` of 0, any value but zero masks. */
export async function readBitmap(plan: FramePlan, bits: number): Promise<Uint8Array> {
  const into = new Uint8Array(plan.rows * plan.columns);
  await runJob(native.readMask, { plan, bits, into });
  return into;
}

/** A mask file in which nonzero is bad, with its rows in the order of the frames'. */
export async function readMaskFile(input: string, shape: Shape, bits = 0): Promise<Uint8Array> {
  const series = openSeries([input], 'mask');
  requireShape(series, 'mask', shape);
  if (series.frames !== 1) {
    throw new FiducialError('unsupported-file', `${input}: holds ${series.frames} images, and a mask is one image.`);
  }
  return readBitmap(selectFrames(series, null).plan, bits);
}
