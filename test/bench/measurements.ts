import { join } from 'node:path';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { correctionOf } from '../../electron/core/correct/request.ts';
import { readArray, worstRelativeError } from '../support/arrays.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { runWatchingMemory } from './memory.ts';
import { timeSeries } from './timing.ts';

const rounds = 5;

/** The fused kernel with its statistics, on frames that are already on the device. */
export async function measureKernel({ prepared, plan }, device) {
  const results = [];
  for (const planes of [['value'], ['value', 'variance', 'flags'], ['counts']]) {
    // Nothing is downloaded, so a name serves to ask for a plane.
    const outputs = Object.fromEntries(planes.map((plane) => [plane, plane]));
    const maps = planes[0] === 'counts' ? { mask: prepared.maps.mask } : prepared.maps;
    const timing = await runNative(native.timeKernel, { ...correctionOf(prepared, [device]), maps, plan, outputs });
    const rate = (name) => timing[`${name}Bytes`] / timing[`${name}Seconds`] / 1e9;
    results.push({
      outputs: planes.join(', '),
      framesPerLaunch: timing.frames,
      msPerFrame: (timing.kernelSeconds / timing.frames) * 1e3,
      kernelGBs: rate('kernel'),
      copyGBs: rate('copy'),
      shareOfCopy: rate('kernel') / rate('copy'),
      pinnedUploadGBs: rate('upload'),
    });
  }
  return results;
}

/** From frames in ordinary host memory to corrected frames there, beside pyFAI on the same device. */
export async function measureHostToHost({ prepared, plan, pixels, frames, folder }, device) {
  const value = new Float32Array(frames * pixels);
  const request = { ...correctionOf(prepared, [device]), plan, outputs: { value } };
  const { msPerFrame, setUpMs, firstSetUpMs } = await timeSeries(frames, rounds, (job) =>
    runNative(native.correct, request, job),
  );

  const peerDevice = device.id === 'cpu' ? [] : [device.name];
  const peer = python('bench/pyfai_peer.py', folder, String(frames), String(rounds), ...peerDevice);
  const theirs = readArray(join(folder, 'pyfai-last-frame.f32'), Float32Array);
  const worstDifference = worstRelativeError(value.subarray(-pixels), theirs);
  if (!(worstDifference < 1e-5)) throw new Error(`Fiducial and pyFAI differ by ${worstDifference} on ${device.name}.`);
  return {
    frames,
    msPerFrame,
    firstSetUpMs,
    setUpMs,
    peer: `pyFAI ${peer.version} ${device.id === 'cpu' ? 'Cython' : 'OpenCL'}`,
    peerMsPerFrame: peer.secondsPerFrame * 1e3,
    speedUp: (peer.secondsPerFrame * 1e3) / msPerFrame,
    worstDifference,
  };
}

/** The peak memory of the `correct` command on a short series and on one ten times as long. */
export function measureMemory(device) {
  const folder = scratch();
  const [file, side, short] = [join(folder, 'frames.h5'), 256, 400];
  const data = new Uint16Array(10 * short * side * side).map((_, i) => 1 + (i % 1009));
  const datasets = [{ path: '/frames', dtype: 'uint16', shape: [10 * short, side, side], data }];
  native.writeHdf5({ file, datasets, attributes: [] });

  const options = ['--device', device.id, '--out', join(folder, 'out.h5')];
  const peakMiB = (frames) => runWatchingMemory(['correct', file, '--frames', `0:${frames}`, ...options]).peakMiB;
  // The first run may compile the kernel, which takes memory of its own.
  peakMiB(1);
  return [short, 10 * short].map((frames) => ({ frames, peakMiB: peakMiB(frames) }));
}
