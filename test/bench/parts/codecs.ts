import assert from 'node:assert/strict';
import { table } from '../../../electron/cli/output.ts';
import { native } from '../../../electron/core/base/native/addon.ts';
import { runNative } from '../../../electron/core/base/native/run-native.ts';
import { openSeries, selectFrames } from '../../../electron/core/frames/series/series.ts';
import { scratch } from '../../support/paths.ts';
import { python } from '../../support/python.ts';
import { digits, median } from '../timing.ts';

export async function measure() {
  const { inputs, sum } = python('bench/codec_series.py', scratch());
  const results = [];
  for (const [codec, file] of Object.entries<string>(inputs)) {
    const { plan, indices } = selectFrames(openSeries([{ file }]), null);
    const into = new Int32Array(indices.length * plan.rows * plan.columns).fill(-1);
    const times = [];
    while (times.length < 5) {
      const began = performance.now();
      await runNative(native.readFrames, { plan, into });
      times.push(performance.now() - began);
    }
    assert.equal(
      into.reduce((a, b) => a + b),
      sum,
    );
    results.push({ codec, gigabytesASecond: into.byteLength / median(times) / 1e6 });
  }
  return { threads: native.threadCount, results };
}

export const describe = ({ threads, results }) =>
  [
    `Simulated 1062 × 1028 int32 frames, read and decoded by ${threads} threads`,
    ...table(results.map(({ codec, gigabytesASecond }) => [codec, `${digits(gigabytesASecond)} GB/s of pixels`])),
  ].join('\n');
