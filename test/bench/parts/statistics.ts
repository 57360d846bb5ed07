// From a series to each pixel's statistics on the host, beside h5py with pyFAI's averaging.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { table } from '../../../electron/cli/output.ts';
import { derivePedestals } from '../../../electron/core/analysis/maps/pedestals.ts';
import { gather } from '../../../electron/core/analysis/statistics/gather.ts';
import { summarise } from '../../../electron/core/analysis/statistics/totals.ts';
import { native } from '../../../electron/core/base/native/addon.ts';
import { runNative } from '../../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../../electron/core/correct/preparer.ts';
import { correctionOf } from '../../../electron/core/correct/request.ts';
import { selectFrames } from '../../../electron/core/frames/series/series.ts';
import { newRecipe } from '../../../electron/model/recipe.ts';
import { readArray } from '../../support/arrays.ts';
import { real, realData, scratch } from '../../support/paths.ts';
import { python } from '../../support/python.ts';
import { inputs } from '../../support/series.ts';
import { runWatchingMemory } from '../memory.ts';
import { eiger16m, eiger4m, jungfrau4m, uncompressed4m } from '../series.ts';
import { digits, timeSeries } from '../timing.ts';

/** pyFAI is timed on about this many pixels. */
const peerPixels = 1.4e8;

async function reduce(prepared, plan, device, wanted, job = {}) {
  const { totals, median, passes } = await gather(prepared, plan, wanted, { ...job, devices: [device] });
  return { ...(await summarise(totals)), median, passes };
}

/** pyFAI knows no invalid samples and sums in float32, so pixels without any are compared, to 1e-5. */
async function measurePeer(file, name, prepared, device) {
  const frames = Math.min(Math.ceil(peerPixels / prepared.maps.mask.length), prepared.series.frames);
  const out = join(scratch(), 'peer.f32');
  const { msPerFrame } = python('bench/statistics_peer.py', 'reduce', file, name, String(frames), out);
  const { plan } = selectFrames(prepared.series, { start: 0, end: frames });
  const began = performance.now();
  const ours = await reduce(prepared, plan, device, { median: name === 'median' });
  const oursMsPerFrame = (performance.now() - began) / frames;
  const differs = (value, i) => ours.count[i] === frames && !(Math.abs(ours[name][i] - value) <= 1e-5 * value);
  if (readArray(out, Float32Array).some(differs)) throw new Error(`${file}: the ${name} differs from pyFAI's.`);
  return { frames, msPerFrame, oursMsPerFrame };
}

async function pinnedUploadGBs(prepared, plan, device) {
  const request = { ...correctionOf(prepared, [device]), plan, outputs: { flags: 'flags' } };
  const { uploadBytes, uploadSeconds } = await runNative(native.timeKernel, request);
  return uploadBytes / uploadSeconds / 1e9;
}

async function measureSeries(device, { name, file, statistic, repeats = 1, rounds = 1, hasPeer = true }) {
  const recipe = newRecipe(inputs(file));
  const prepared = await new Preparer().prepare(recipe);
  const once = selectFrames(prepared.series, null).plan;
  const plan = { ...once, stretches: Array(repeats).fill(once.stretches).flat() };
  const frames = prepared.series.frames * repeats;
  const pedestals = { ...recipe, maps: { ...recipe.maps, pedestals: { g0: inputs(file), g1: [], g2: [], mixed: [] } } };
  const timing = await timeSeries(frames, rounds, (job) =>
    statistic === 'pedestals'
      ? derivePedestals(pedestals, { ...job, devices: [device] })
      : reduce(prepared, plan, device, { median: statistic === 'median' }, job),
  );
  // The median takes several passes, so it has no steady pace.
  if (statistic === 'median') Object.assign(timing, { msPerFrame: timing.totalMs / frames, setUpMs: 0 });
  const result = { device, name, statistic, ...timing };
  if (hasPeer) return { ...result, peer: await measurePeer(file, statistic, prepared, device) };
  const rate = (plan.rows * plan.columns * (plan.dtype === 'uint16' ? 2 : 4)) / timing.msPerFrame / 1e6;
  return {
    ...result,
    rate,
    uploadRate: device.id === 'cpu' ? undefined : await pinnedUploadGBs(prepared, once, device),
  };
}

/** The whole command, with the median. */
function measureScaling(devices) {
  const folder = scratch();
  const files = [2000, 20_000].map((frames) => ({ frames, file: join(folder, `${frames}.h5`) }));
  for (const { frames, file } of files) python('bench/statistics_peer.py', 'simulate', file, String(frames));
  const run = (device, file) =>
    runWatchingMemory(['reduce', file, '--median', '--device', device.id, '--out', join(folder, 'out.h5')]);
  const results = devices.flatMap((device) => {
    // The first run may compile the kernels, which takes time and memory of its own.
    run(device, files[0].file);
    return files.map(({ frames, file }) => ({ device, frames, ...run(device, file) }));
  });
  rmSync(folder, { recursive: true });
  return results;
}

export async function measure({ devices }) {
  const results = [];
  for (const device of devices) {
    const eiger = { name: 'simulated EIGER2 4M', ...eiger4m({ device }) };
    const series = [
      { ...eiger, statistic: 'mean', rounds: 3 },
      { ...eiger, statistic: 'median' },
      { name: 'simulated JUNGFRAU 4M', ...jungfrau4m({ device }), statistic: 'pedestals', hasPeer: false },
      { name: 'simulated 4M, uncompressed', ...uncompressed4m({ device }), statistic: 'mean', hasPeer: false },
    ];
    if (device.kind === 'gpu')
      series.push({ name: 'simulated EIGER2 16M', ...eiger16m({ device }), statistic: 'mean' });
    if (realData) {
      const file = real('eiger-bslz4/ANSTOtest_303_data_000001.h5');
      series.push({ name: 'real EIGER2 1M', file, statistic: 'mean', repeats: 20 });
    }
    for (const one of series) results.push(await measureSeries(device, one));
  }
  return { results, scaling: measureScaling(devices) };
}

function describeSeries({ device, name, statistic, frames, msPerFrame, setUpMs, peer, rate, uploadRate }) {
  const beside = peer
    ? `pyFAI ${digits(peer.msPerFrame)} ms, ${digits(peer.msPerFrame / msPerFrame)} times as long ` +
      `(${digits(peer.msPerFrame / peer.oursMsPerFrame)} on its ${peer.frames} frames, set-up included)`
    : `${digits(rate)} GB/s${uploadRate ? `, ${digits((100 * rate) / uploadRate)}% of the pinned upload` : ''}`;
  const pace = [`${digits(msPerFrame)} ms a frame`, `${frames} frames + ${digits(setUpMs)} ms`];
  return [device.name, `${name}: ${statistic}`, ...pace, beside];
}

export function describe({ results, scaling }) {
  const growth = scaling.map(({ device, frames, peakMiB, seconds }) => [
    device.name,
    `reduce --median, ${frames} frames of 256 × 256`,
    `${digits(seconds)} s`,
    `${digits(peakMiB)} MiB at the peak`,
  ]);
  return [...table(results.map(describeSeries)), '', ...table(growth)].join('\n');
}
