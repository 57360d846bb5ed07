import { decode } from 'fast-png';
import { describe, expect, it } from 'vitest';
import { makePreview, previewPicture } from '../../electron/core/runs/preview.ts';

const pictureOf = (stored: Uint8Array) =>
  previewPicture(
    { objects: { read: async () => Buffer.from(stored) } },
    { run: { id: 1 }, objects: [{ kind: 'preview', sha256: '' }] },
  );

describe("a run's picture", () => {
  const preview = makePreview(Float32Array.of(0, 25, 100, NaN, 0, 100), [2, 3]);

  it('runs from white to black on a square-root scale, and is blue where there is no value', async () => {
    const { width, height, data, palette } = decode(await pictureOf(preview), { checkCrc: true });
    expect([height, width]).toEqual([2, 3]);
    const [white, grey, black] = [245, 123, 1].map((level) => [level, level, level]);
    expect([...data].map((level) => palette[level])).toEqual([white, grey, black, [0x2f, 0xb5, 0xe8], white, black]);
  });

  it('is left out if what is stored is cut short, or is an image file', async () => {
    expect(await pictureOf(preview.subarray(0, -1))).toBeUndefined();
    expect(await pictureOf(await pictureOf(preview))).toBeUndefined();
  });
});
