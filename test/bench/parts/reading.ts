import { statSync } from 'node:fs';
import { table } from '../../../electron/cli/output.ts';
import { parseInput } from '../../../electron/core/base/files/inputs.ts';
import { native } from '../../../electron/core/base/native/addon.ts';
import { runNative } from '../../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../../electron/core/correct/preparer.ts';
import { correctionOf } from '../../../electron/core/correct/request.ts';
import { selectFrames } from '../../../electron/core/frames/series/series.ts';
import { newRecipe } from '../../../electron/model/recipe.ts';
import { eiger16m, eiger4m, jungfrau4m, uncompressed4m } from '../series.ts';
import { digits, timeSeries } from '../timing.ts';

const rounds = 3;

/** The limit: plain reads from the page cache into memory that is already in use, on all cores. */
async function hostReadGBs(file) {
  const frameBytes = 32 << 20;
  const count = Math.min(32, Math.floor(statSync(file).size / frameBytes));
  const run = { file, source: { kind: 'raw', offset: 0, stride: frameBytes, bigEndian: false }, first: 0, count };
  const request = {
    plan: { dtype: 'uint8', rows: 1, columns: frameBytes, stretches: [run] },
    into: new Uint8Array(count * frameBytes),
  };
  const { totalMs } = await timeSeries(count, 5, () => runNative(native.readFrames, request));
  return request.into.length / totalMs / 1e6;
}

/** From the file to each frame's statistics: reading, upload, decoding and classification, which every job needs. */
export async function measure({ devices }) {
  const results = [];
  for (const device of devices) {
    for (const [name, simulate] of Object.entries({ eiger4m, eiger16m, uncompressed4m, jungfrau4m })) {
      const { file, frames, compression } = simulate({ device });
      const prepared = await new Preparer().prepare(newRecipe([parseInput(file)]));
      const { plan } = selectFrames(prepared.series, null);
      const request = { ...correctionOf(prepared, [device]), plan, outputs: {} };
      const timing = await timeSeries(frames, rounds, (job) => runNative(native.correct, request, job));
      const storedBytes = (plan.rows * plan.columns * (plan.dtype === 'uint16' ? 2 : 4)) / compression;
      results.push({
        device: device.name,
        series: name,
        compression,
        ...timing,
        storedGBs: storedBytes / timing.msPerFrame / 1e6,
      });
    }
  }
  return { results, hostReadGBs: await hostReadGBs(uncompressed4m({ device: devices[0] }).file) };
}

export const describe = ({ results, hostReadGBs: limit }) =>
  table([
    ['device', 'simulated series', 'packed', 'ms a frame', 'GB/s from the file', 'set-up, ms'],
    ...results.map(({ device, series, ...row }) => [
      device,
      series,
      ...[row.compression, row.msPerFrame, row.storedGBs, row.setUpMs].map(digits),
    ]),
    ['limit', 'plain reads', '', '', digits(limit)],
  ]).join('\n');
