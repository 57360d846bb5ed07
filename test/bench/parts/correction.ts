import { table } from '../../../electron/cli/output.ts';
import { measureHostToHost, measureKernel, measureMemory } from '../measurements.ts';
import { digits } from '../timing.ts';
import { makeWorkload } from '../workload.ts';

export async function measure({ devices }) {
  const workload = await (devices.some(({ kind }) => kind === 'gpu') ? makeWorkload(16, 96) : makeWorkload(8, 16));

  const results = [];
  for (const device of devices) {
    console.error(`Measuring ${device.name}`);
    results.push({
      device,
      kernel: device.id === 'cpu' ? [] : await measureKernel(workload, device),
      hostToHost: await measureHostToHost(workload, device),
      memory: measureMemory(device),
    });
  }

  return { results };
}

function describeDevice({ device, kernel, hostToHost: host, memory }) {
  return [
    `${device.name} (${device.id}), simulated EIGER2 4M frames of uint32`,
    ...table([
      ...kernel.map((row) => [
        `kernel: ${row.outputs}`,
        `${digits(row.msPerFrame)} ms a frame`,
        `${digits(row.kernelGBs)} GB/s, ${digits(100 * row.shareOfCopy)}% of the device's copy at ` +
          `${digits(row.copyGBs)} GB/s; ${row.framesPerLaunch} frames a launch`,
      ]),
      ...kernel.slice(0, 1).map((row) => ['pinned upload', `${digits(row.pinnedUploadGBs)} GB/s`]),
      [
        'host to host',
        `${digits(host.msPerFrame)} ms a frame`,
        `${host.frames} frames, after ${digits(host.setUpMs)} ms of set-up (${digits(host.firstSetUpMs)} ms the first time)`,
      ],
      [
        host.peer,
        `${digits(host.peerMsPerFrame)} ms a frame`,
        `${digits(host.speedUp)} times as long; results differ by ${host.worstDifference.toExponential(1)} at most`,
      ],
      ...memory.map(({ frames, peakMiB }) => [`peak memory, ${frames} frames`, `${digits(peakMiB)} MiB`, '256 × 256']),
    ]),
  ].join('\n');
}

export const describe = ({ results }) => results.map(describeDevice).join('\n\n');
