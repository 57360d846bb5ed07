// A calibration from the file with no hint, beside pyFAI's ring extraction and refinement from the true geometry.
import { table } from '../../../electron/cli/output.ts';
import { calibrate } from '../../../electron/core/analysis/calibrate.ts';
import { cpuDevice } from '../../../electron/core/base/devices.ts';
import { Preparer } from '../../../electron/core/correct/preparer.ts';
import { poniOf } from '../../../electron/model/geometry/poni.ts';
import { scratch } from '../../support/paths.ts';
import { disagreement, known } from '../../support/powder.ts';
import { python } from '../../support/python.ts';
import { recipeFrom } from '../../support/series.ts';
import { digits, median } from '../timing.ts';

export async function measure() {
  const { file, peer, seconds: peerSeconds, fitted, truth } = python('bench/calibration_peer.py', scratch());
  const calibration = { calibrant: known('CeO2'), wavelength: truth.wavelength, pixelSize: [75e-6, 75e-6] };
  const recipe = recipeFrom({ series: { files: [file] }, calibration });
  const device = cpuDevice();
  const seconds = [];
  let geometry;
  while (seconds.length < 3) {
    const began = performance.now();
    geometry = poniOf((await calibrate(new Preparer(), recipe, { devices: [device] })).geometry);
    seconds.push((performance.now() - began) / 1000);
  }
  const errorOf = (pose) =>
    disagreement({ ...geometry, ...truth }, { ...geometry, ...pose }, geometry.shape, [0.05, Math.PI]);
  const figuresOf = (times, pose) => ({
    seconds: median(times),
    firstSeconds: times[0],
    worstErrorPixels: errorOf(pose),
  });
  return { device, ours: figuresOf(seconds, geometry), peer: { name: peer, ...figuresOf(peerSeconds, fitted) } };
}

export function describe({ device, ours, peer }) {
  const row = (name, { seconds, firstSeconds, worstErrorPixels }) => [
    name,
    `${digits(seconds)} s (${digits(firstSeconds)} s the first time)`,
    `at most ${digits(worstErrorPixels)} px from the truth`,
  ];
  return [
    `${device.name}, one simulated EIGER2 4M frame of CeO2`,
    ...table([row('from the file, with no hint', ours), row(`${peer.name}, from the true geometry`, peer)]),
    `Fiducial takes ${digits(ours.seconds / peer.seconds)} times as long as ${peer.name}; the limit is 2.`,
  ].join('\n');
}
