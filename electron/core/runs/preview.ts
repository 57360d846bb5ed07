// The small picture that a run keeps of its first frame: two bytes of rows, two of columns, then a level for each pixel.
import type { Shape } from '../../model/recipe.ts';
import type { Run } from './contents.ts';
import type { RunStore } from './store.ts';

const longestSide = 400;
const headerBytes = 4;
/** Levels below this run from white to black. */
const noValue = 255;

/** The mean of each block of pixels, on a square-root scale. NaN is no value. */
export function makePreview(values: Float32Array, [rows, columns]: Shape): Uint8Array {
  const step = Math.ceil(Math.max(rows, columns) / longestSide);
  const [height, width] = [Math.ceil(rows / step), Math.ceil(columns / step)];
  const sums = new Float64Array(height * width);
  const counts = new Uint32Array(sums.length);
  for (let row = 0; row < rows; row++) {
    const line = Math.floor(row / step) * width;
    for (let column = 0; column < columns; column++) {
      const value = values[row * columns + column] ?? NaN;
      if (!Number.isFinite(value)) continue;
      const block = line + Math.floor(column / step);
      sums[block] = (sums[block] ?? 0) + value;
      counts[block] = (counts[block] ?? 0) + 1;
    }
  }
  const means = sums.map((sum, i) => sum / (counts[i] ?? 0));
  const sorted = means.filter(Number.isFinite).sort();
  const [low = 0, high = 0] = [0.01, 0.998].map((share) => sorted[Math.floor(share * sorted.length)]);
  const preview = Buffer.alloc(headerBytes + means.length);
  preview.writeUInt16LE(height, 0);
  preview.writeUInt16LE(width, 2);
  means.forEach((mean, i) => {
    const level = Math.sqrt(Math.min(1, Math.max(0, (mean - low) / (high - low || 1))));
    preview[headerBytes + i] = Number.isNaN(mean) ? noValue : Math.round(level * (noValue - 1));
  });
  return preview;
}

const greys = Array.from({ length: noValue }, (_, level) => Array<number>(3).fill(245 - Math.round(level * 0.96)));
const palette = [...greys, [0x2f, 0xb5, 0xe8]];

/** As a PNG, which is made here so that no image from a bundle ever reaches a decoder. */
export async function previewPicture(store: RunStore, { run, objects }: Run): Promise<Buffer | undefined> {
  const object = objects.find(({ kind }) => kind === 'preview');
  const preview = object && (await store.objects.read(object.sha256, `the picture of run ${run.id}`));
  if (!preview || preview.length <= headerBytes) return undefined;
  const [height, width] = [preview.readUInt16LE(0), preview.readUInt16LE(2)];
  if (preview.length !== headerBytes + height * width) return undefined;
  // Loading it would cost every command some milliseconds.
  const { encode } = await import('fast-png');
  return Buffer.from(encode({ width, height, channels: 1, palette, data: preview.subarray(headerBytes) }));
}
