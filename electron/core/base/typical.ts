import { medianOf } from '../../model/median.ts';

/** The median over some ten thousand pixels, spread over the image. */
export function typicalOf(pixels: number, valueAt: (pixel: number) => number): number {
  const step = Math.floor(pixels / 20_000) | 1;
  return medianOf(Array.from({ length: Math.ceil(pixels / step) }, (_, i) => valueAt(i * step)));
}

export function countPixels(pixels: number, test: (pixel: number) => boolean): number {
  let count = 0;
  for (let pixel = 0; pixel < pixels; pixel++) if (test(pixel)) count++;
  return count;
}

export function imageOf(pixels: number, valueAt: (pixel: number) => number): Float32Array {
  const image = new Float32Array(pixels);
  for (let pixel = 0; pixel < pixels; pixel++) image[pixel] = valueAt(pixel);
  return image;
}

export const at = (values: ArrayLike<number>, pixel: number): number => values[pixel] ?? NaN;
