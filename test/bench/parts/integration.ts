// From a compressed file to 1D patterns with errors in an HDF5 file, beside pyFAI with h5py or with silx's decoder.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { table } from '../../../electron/cli/output.ts';
import { integrateFrames, integrateSeries } from '../../../electron/core/analysis/integration/integrate.ts';
import { makeMatrix } from '../../../electron/core/analysis/integration/matrix.ts';
import { nativeDevices } from '../../../electron/core/base/devices.ts';
import { native } from '../../../electron/core/base/native/addon.ts';
import { runNative } from '../../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../../electron/core/correct/preparer.ts';
import { planOfFrame, selectFrames } from '../../../electron/core/frames/series/series.ts';
import { readPoni } from '../../../electron/core/instrument/files/poni-reader.ts';
import { poniG, textFile } from '../../support/fixtures.ts';
import { real, realData, scratch } from '../../support/paths.ts';
import { python } from '../../support/python.ts';
import { recipeFrom } from '../../support/series.ts';
import { eiger16m, eiger4m } from '../series.ts';
import { digits, medianMs, timeSeries } from '../timing.ts';

const bins = 2000;
const rounds = 3;

/** The share of well-filled bins within 2e-3 of pyFAI's, in intensity and in sigma. */
function agreement(ours, theirs) {
  const filled = [...ours.count.keys()].filter((bin) => ours.count[bin] >= 20);
  const isClose = (name, bin) => Math.abs(ours[name][bin] - theirs[name][bin]) <= 2e-3 * theirs[name][bin];
  return filled.filter((bin) => isClose('intensity', bin) && isClose('sigma', bin)).length / filled.length;
}

/** The kernels alone, on a batch that is on the device already. */
async function measureOnDevice({ prepared, matrix, devices }, plan) {
  const { validity, maps, recipe } = prepared;
  const { frames, uploadSeconds, integrateSeconds } = await runNative(native.timeIntegration, {
    ...{ plan, validity, maps, noise: recipe.noise, devices: nativeDevices(devices), matrix: matrix.handle },
    ...{ oneCount: 1, mostSaturated: 1, covarianceFactor: 1, outputs: {} },
  });
  return {
    uploadMs: (1e3 * uploadSeconds) / frames,
    integrateMs: (1e3 * integrateSeconds) / frames,
    gigapixelsPerSecond: (frames * plan.rows * plan.columns) / integrateSeconds / 1e9,
  };
}

/** A file of few frames is gone through `repeats` times, and its patterns are kept in memory. */
async function measureSeries(device, { name, file, poni, repeats, processes, split = 'bbox' }) {
  const recipe = recipeFrom({
    series: { files: [file] },
    geometry: readPoni(poni).geometry,
    solidAngle: { enabled: true },
    polarization: { enabled: true, factor: 0.99 },
    noise: { model: 'pyfai' },
    integration: { bins, split },
  });
  const prepared = await new Preparer().prepare(recipe);
  const job = { prepared, matrix: await makeMatrix(prepared), devices: [device] };
  const { plan, indices } = selectFrames(prepared.series, null);
  const out = join(scratch(), 'patterns.h5');
  const timing = await timeSeries(indices.length * (repeats ?? 1), rounds, (options) =>
    repeats
      ? integrateFrames({ ...job, ...options }, { ...plan, stretches: Array(repeats).fill(plan.stretches).flat() })
      : integrateSeries({ ...job, ...options }, out),
  );
  const matrixMs = await medianMs(() => makeMatrix(prepared));
  const oneFrame = () => integrateFrames(job, planOfFrame(prepared.series, 0));
  const oneFrameMs = await medianMs(oneFrame);

  const onDevice = device.id === 'cpu' ? undefined : await measureOnDevice(job, plan);

  const where = device.id === 'cpu' ? { processes } : { device: device.name };
  const peer = python(
    'bench/integration_peer.py',
    JSON.stringify({ file, poni, bins, split, range: job.matrix.range, ...where }),
  );
  const agreeing = agreement(await oneFrame(), peer);
  if (!(agreeing >= 0.99)) throw new Error(`${name} on ${device.name}: a share of ${agreeing} agrees with pyFAI.`);
  const peers = Object.entries(peer.secondsPerFrame).map(([method, seconds]) => ({
    method,
    msPerFrame: seconds * 1e3,
    speedUp: (seconds * 1e3) / timing.msPerFrame,
  }));
  return { name, device, split, ...timing, matrixMs, oneFrameMs, onDevice, agreeing, peers };
}

export async function measure({ devices }) {
  const cores = availableParallelism();
  const results = [];
  for (const device of devices) {
    const series = [{ name: 'simulated EIGER2 4M', ...eiger4m({ device }), processes: Math.min(cores, 16) }];
    series.push({ ...series[0], split: 'full' });
    // pyFAI needs some gigabytes, and a minute, to make its matrices for this one.
    if (device.kind === 'gpu' || cores >= 8) series.push({ name: 'simulated EIGER2 16M', ...eiger16m({ device }) });
    if (realData) {
      const file = real('eiger-bslz4/ANSTOtest_303_data_000001.h5');
      const poni = textFile('nominal.poni', poniG({ config: { pixel1: 75e-6, pixel2: 75e-6 } }));
      series.push({ name: 'real EIGER2 1M, in a nominal geometry', file, poni, repeats: 20 });
    }
    for (const one of series) results.push(await measureSeries(device, one));
  }
  return { results };
}

export function describe({ results }) {
  const rows = ({
    split,
    msPerFrame,
    frames,
    setUpMs,
    firstSetUpMs,
    matrixMs,
    oneFrameMs,
    onDevice,
    agreeing,
    peers,
  }) => [
    [
      `to ${bins} bins with errors, ${split} splitting`,
      `${digits(msPerFrame)} ms a frame`,
      `${frames} frames, after ${digits(setUpMs)} ms of set-up (${digits(firstSetUpMs)} ms the first time)`,
    ],
    ...peers.map((peer) => [
      peer.method,
      `${digits(peer.msPerFrame)} ms a frame`,
      `${digits(peer.speedUp)} times as long`,
    ]),
    ...(onDevice
      ? [
          ['upload and decoding alone', `${digits(onDevice.uploadMs)} ms a frame`],
          [
            'frames on the device, to patterns',
            `${digits(onDevice.integrateMs)} ms a frame`,
            `${digits(onDevice.gigapixelsPerSecond)} gigapixels a second`,
          ],
        ]
      : []),
    ['making the matrix', `${digits(matrixMs)} ms`],
    ['one frame alone, with its set-up', `${digits(oneFrameMs)} ms`],
    ['bins within 2e-3 of pyFAI', `${digits(100 * agreeing)}%`],
  ];
  return results
    .map((result) => [`${result.device.name} (${result.device.id}), ${result.name}`, ...table(rows(result))].join('\n'))
    .join('\n\n');
}
