import { rangesOf } from '../../contract/frame-ranges.ts';
import type { Intensities } from '../../contract/map-results.ts';
import { toFailure } from '../../contract/errors.ts';
import type { FrameStatistics } from '../../contract/series.ts';
import { correctionOf } from '../correction/request.ts';
import { native } from '../native/module.ts';
import { runJob } from '../native/run-job.ts';
import type { Prepared } from '../recipe/preparer.ts';
import type { Selection } from '../series/series.ts';
import type { DeviceJob } from './gather.ts';
import { at, medianOf } from './typical.ts';

const fewestToCompare = 5;

/** Further than 6 robust σ from the median, and than `least`. */
function outlierTest(values: number[], least: (median: number) => number): (index: number) => boolean {
  const median = medianOf(values);
  const limit = Math.max(6 * 1.4826 * medianOf(values.map((value) => Math.abs(value - median))), least(median));
  return (index) => !(Math.abs(at(values, index) - median) <= limit);
}

async function frameStatistics(prepared: Prepared, selection: Selection, job: DeviceJob): Promise<FrameStatistics[]> {
  const request = { ...correctionOf(prepared, job.devices), maps: { mask: prepared.maps.mask }, outputs: {} };
  const options = { ...job, frames: selection.indices.length };
  try {
    return (await runJob(native.correct, { ...request, plan: selection.plan }, options)).statistics;
  } catch (error) {
    // The statistics that go with these intensities survive a device's failure, and name it.
    if (toFailure(error).code !== 'device-unusable' || job.devices.length < 2) throw error;
    return frameStatistics(prepared, selection, { ...job, devices: job.devices.slice(1) });
  }
}

/** Warm-up and beam loss show in a frame's mean, and lost packets in that or in its number of valid pixels. */
export async function measureIntensities(
  prepared: Prepared,
  selection: Selection,
  job: DeviceJob,
): Promise<Intensities> {
  const statistics = await frameStatistics(prepared, selection, job);
  const valid = statistics.map((frame) => frame.valid);
  const means = statistics.map((frame) => Number(frame.sum) / frame.valid);
  const pixels = medianOf(valid);
  // Few counts scatter by chance, even where most frames agree exactly.
  const byChance = (mean: number): number => (6 * Math.sqrt(Math.abs(mean) * pixels + 1)) / pixels;
  const tests = [
    outlierTest(means, (mean) => Math.max(0.02 * Math.abs(mean), byChance(mean))),
    outlierTest(valid, () => 0.005 * pixels + 4),
  ];
  const { indices } = selection;
  const outliers = indices.length < fewestToCompare ? [] : indices.filter((_, i) => tests.some((test) => test(i)));
  return { frames: indices, means: means.map((mean) => (isFinite(mean) ? mean : null)), outliers: rangesOf(outliers) };
}
