// The bad pixels that a geometry's file names.
import type { DetectorMask } from '../../../model/geometry/detector.ts';
import type { Shape } from '../../../model/recipe.ts';
import { native } from '../../base/native/addon.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import { readMaskFile } from '../../frames/read-mask.ts';
import { spread } from '../painting/compose.ts';

/** Sets the boxes, as far as they lie in the image. */
export function fillBoxes(bitmap: Uint8Array, boxes: PixelBox[], [rows, columns]: Shape, value: number): Uint8Array {
  for (const { top, left, height, width } of boxes) {
    for (let row = top; row < Math.min(top + height, rows); row++) {
      bitmap.fill(value, row * columns + left, row * columns + Math.min(left + width, columns));
    }
  }
  return bitmap;
}

const outside = (boxes: PixelBox[], shape: Shape): Uint8Array =>
  fillBoxes(new Uint8Array(shape[0] * shape[1]).fill(1), boxes, shape, 0);

function join(mask: Uint8Array, more: Uint8Array, set = 1): void {
  native.paintMask({ mask, ...(set ? { set } : { clear: 1 }), where: { mask: more, layers: 0xff } });
}

async function ofImage(
  { image, goodBits, badBits, boxes }: Extract<DetectorMask, { kind: 'image' }>,
  shape: Shape,
): Promise<Uint8Array> {
  const bad = badBits === 0 ? new Uint8Array(shape[0] * shape[1]) : await readMaskFile(image, shape, badBits ?? 0);
  for (let bit = 1; bit <= goodBits; bit *= 2) {
    if (goodBits & bit) join(bad, spread(await readMaskFile(image, shape, bit), shape, 0, true));
  }
  if (boxes) join(bad, outside(boxes, shape), 0);
  return bad;
}

export async function addDetectorMasks(bitmap: Uint8Array, masks: DetectorMask[], shape: Shape): Promise<Uint8Array> {
  for (const mask of masks) {
    if (mask.kind === 'box') fillBoxes(bitmap, [mask], shape, 1);
    else join(bitmap, mask.kind === 'outside' ? outside(mask.boxes, shape) : await ofImage(mask, shape));
  }
  return bitmap;
}
