import { FiducialError } from '../../../model/errors.ts';
import type { Input } from '../../../model/input.ts';
import type { Shape } from '../../../model/recipe.ts';
import { native } from '../../base/native/addon.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import { arrayTypes } from '../../base/native/file-types.ts';
import { runNative } from '../../base/native/run-native.ts';
import { openSeries, selectFrames } from '../../frames/series/series.ts';

/** One component at every pixel corner, from an image of it at the corners or at the centres. No file is no shift. */
export async function readDisplacement(
  input: Input | null,
  [rows, columns]: Shape,
  modules: PixelBox[],
  scale = 1,
): Promise<{ corners: Float32Array; files: string[] }> {
  const corners = new Float32Array((rows + 1) * (columns + 1));
  if (input === null) return { corners, files: [] };
  const series = openSeries([input]);
  const extra = series.rows - rows;
  const { plan, indices } = selectFrames(series, null);
  if (![0, 1].includes(extra) || series.columns !== columns + extra || indices.length !== 1) {
    throw new FiducialError(
      'shape-mismatch',
      `${series.source}: holds ${indices.length} × ${series.rows} × ${series.columns} values, but a displacement map for these ` +
        `frames is one image of ${rows} × ${columns} pixels or of ${rows + 1} × ${columns + 1} corners.`,
    );
  }
  const stored = new arrayTypes[series.dtype](series.rows * series.columns);
  await runNative(native.readFrames, { plan, into: stored });
  const values =
    stored instanceof Float32Array && scale === 1
      ? stored
      : Float32Array.from<number | bigint>(stored, (value) => scale * Number(value));

  // The gaps between modules may hold anything.
  for (const box of modules) {
    if (extra === 0) {
      native.centresToCorners({ rows, columns, box, centres: values, into: corners });
      continue;
    }
    for (let row = box.top; row <= box.top + box.height; row++) {
      const start = row * (columns + 1) + box.left;
      corners.set(values.subarray(start, start + box.width + 1), start);
    }
  }
  return { corners, files: series.files };
}
