import type { Rendering, Viewport } from '../../electron/contract/view.ts';

export function imageDataOf({ pixels }: Rendering, { width, height }: Viewport): ImageData {
  return new ImageData(new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.length), width, height);
}
