import { arrayTypes } from '../../electron/core/native/file-types.ts';
import { native } from '../../electron/core/native/module.ts';
import { runJob } from '../../electron/core/native/run-job.ts';
import { selectFrames } from '../../electron/core/series/series.ts';

/** Every frame of a series that has data, as it is stored. */
export async function readAll(series) {
  const { plan, indices } = selectFrames(series, null);
  const into = new arrayTypes[series.dtype](indices.length * series.rows * series.columns);
  await runJob(native.readFrames, { plan, into });
  return into;
}
