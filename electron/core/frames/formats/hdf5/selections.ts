import type { AxisSelection, Slab } from '../../../base/native/file-types.ts';
import { product, type StackShape } from '../array-shape.ts';

/** The indices that a selection takes along an axis. An unlimited one stops at the axis' end. */
export function indicesOf({ start, stride, count, block }: AxisSelection, length: number): number[] {
  const indices: number[] = [];
  for (let n = 0, first = start; n < count && first < length; n++, first += stride) {
    for (let index = first; index < Math.min(first + block, length); index++) indices.push(index);
  }
  return indices;
}

const wholeAxis = (length: number): AxisSelection => ({ start: 0, stride: 1, count: 1, block: length });

/** A selection as some frames of a dataset, with the same window of each. */
export interface MappedFrames {
  /** In order. Those that lie beyond the dataset's end are left out. */
  frames: number[];
  /** On the axes of a frame. */
  window: Slab;
  /** The values in the window. */
  points: number;
  isWhole: boolean;
}

/** Undefined where the window differs between frames, or where the selection does not fit the dataset. */
export function frameSelection(
  slabs: Slab[],
  { leading, rows, columns, samples }: StackShape,
): MappedFrames | undefined {
  const frameShape = samples ? [rows, columns, samples] : [rows, columns];
  const shape = [...leading, ...frameShape];
  const [first = shape.map(wholeAxis), ...others] = slabs;
  const window = first.slice(leading.length);
  const isAlike = (slab: Slab): boolean => JSON.stringify(slab.slice(leading.length)) === JSON.stringify(window);
  // Only the first axis may be overrun, as it is by a source that has yet to grow.
  const fits = (slab: Slab): boolean =>
    slab.length === shape.length &&
    slab.every(
      ({ start, stride, count, block }, axis) =>
        (axis === 0 && leading.length > 0) || start + (count - 1) * stride + block <= (shape[axis] ?? 0),
    );
  if (!others.every(isAlike) || ![first, ...others].every(fits)) return undefined;

  const framesOf = (slab: Slab): number[] =>
    leading.reduce<number[]>(
      (outer, length, axis) => {
        const inner = indicesOf(slab[axis] ?? wholeAxis(length), length);
        return axis === 0 ? inner : outer.flatMap((frame) => inner.map((index) => frame * length + index));
      },
      [0],
    );
  const frames = others.length > 0 ? slabs.flatMap(framesOf).sort((a, b) => a - b) : framesOf(first);
  const points = product(window.map(({ count, block }) => count * block));
  return { frames, window, points, isWhole: points === product(frameShape) };
}

/** 1 for each pixel that none of the windows holds. */
export function pixelsOutside(windows: Slab[], rows: number, columns: number): Uint8Array {
  const pixels = new Uint8Array(rows * columns).fill(1);
  for (const [down = wholeAxis(rows), { start, stride, count, block } = wholeAxis(columns)] of windows) {
    for (const row of indicesOf(down, rows)) {
      for (let n = 0, at = row * columns + start; n < count; n++, at += stride) pixels.fill(0, at, at + block);
    }
  }
  return pixels;
}
