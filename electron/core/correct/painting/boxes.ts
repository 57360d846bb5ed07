// Any set of pixels as rectangles of the array.
import type { Shape } from '../../../model/recipe.ts';
import type { MaskPixels } from '../../../model/recipe/mask.ts';
import { spansOf } from './spans.ts';

type Box = MaskPixels['boxes'][number];

/** The pixels that are 1, where all others are 0. A run that repeats the one above it extends that one's box. */
export function boxesIn(bitmap: Uint8Array, columns: number): Box[] {
  const boxes: Box[] = [];
  const lastAt = new Map<number, Box>();
  for (let start = bitmap.indexOf(1); start >= 0;) {
    const [row, left] = [Math.floor(start / columns), start % columns];
    const length = bitmap.subarray(start, start - left + columns).indexOf(0);
    const width = length < 0 ? columns - left : length;
    const above = lastAt.get(left);
    if (above?.[3] === width && above[0] + above[2] === row) above[2]++;
    else {
      const box: Box = [row, left, 1, width];
      boxes.push(box);
      lastAt.set(left, box);
    }
    start = bitmap.indexOf(1, start + width);
  }
  return boxes;
}

export function spansOfBoxes(boxes: Box[], shape: Shape): Uint32Array {
  return spansOf(
    boxes.map(([top, left, height, width]) => ({ kind: 'rectangle', top, left, height, width })),
    shape,
  );
}
