import { arrayTypes } from '../../electron/core/base/native/file-types.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { selectFrames } from '../../electron/core/frames/series/series.ts';

/** Every frame of a series that has data, as it is stored. */
export async function readAll(series) {
  const { plan, indices } = selectFrames(series, null);
  const into = new arrayTypes[series.dtype](indices.length * series.rows * series.columns);
  await runNative(native.readFrames, { plan, into });
  return into;
}
