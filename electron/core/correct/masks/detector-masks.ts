// The bad pixels that a geometry's file names.
import type { DetectorMask } from '../../../model/geometry/detector.ts';
import type { Shape } from '../../../model/recipe.ts';
import { native } from '../../base/native/addon.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import { readMaskFile } from '../../frames/read-mask.ts';
import { composeMask, spread } from '../painting/compose.ts';

/** Sets the boxes, as far as they lie in the image. */
export function fillBoxes(bitmap: Uint8Array, boxes: PixelBox[], [rows, columns]: Shape, value: number): Uint8Array {
  for (const { top, left, height, width } of boxes) {
    for (let row = top; row < Math.min(top + height, rows); row++) {
      bitmap.fill(value, row * columns + left, row * columns + Math.min(left + width, columns));
    }
  }
  return bitmap;
}

/** Puts an image of the box in its place. */
export function layOver(
  bitmap: Uint8Array,
  columns: number,
  { top, left, height, width }: PixelBox,
  own: Uint8Array,
): Uint8Array {
  for (let row = 0; row < height; row++)
    bitmap.set(own.subarray(row * width, (row + 1) * width), (top + row) * columns + left);
  return bitmap;
}

const outside = (boxes: PixelBox[], shape: Shape): Uint8Array =>
  fillBoxes(new Uint8Array(shape[0] * shape[1]).fill(1), boxes, shape, 0);

export function join(mask: Uint8Array, more: Uint8Array, set = 1): void {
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
  const shapes = masks.flatMap((mask) => (mask.kind === 'shape' ? mask.shape : []));
  if (shapes.length > 0) join(bitmap, composeMask(shape, [{ layer: 'file', shapes }]));
  const invalid = new Uint8Array(masks.some(({ kind }) => kind === 'valid') ? bitmap.length : 0);
  for (const mask of masks) {
    if (mask.kind === 'box') fillBoxes(bitmap, [mask], shape, 1);
    else if (mask.kind === 'outside') join(bitmap, outside(mask.boxes, shape));
    else if (mask.kind === 'image') join(bitmap, await ofImage(mask, shape));
    else if (mask.kind === 'valid') {
      const size: Shape = [mask.height, mask.width];
      layOver(invalid, shape[1], mask, spread(await readMaskFile(mask.image, size), size, 0, true));
    }
  }
  if (invalid.length > 0) join(bitmap, invalid);
  return bitmap;
}
