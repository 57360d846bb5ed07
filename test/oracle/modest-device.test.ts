// The device holds no more than two float frames in one buffer, so every table and total of these jobs is split.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { withModestDevice } from '../support/odd-devices.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';

const frames = imageFile('uint16', [5, 250, 260], (i) => 100 + ((i * 2654435761) % 97) + (i % 4001 === 0 ? 9000 : 0));
const poni = ['--poni', textFile('made.poni', poniG({ Poni1: 0.02, Poni2: 0.03, Rot1: 0.2 }))];

it.for([
  ['statistics', 'reduce', '--median', '--clip', '4'],
  ['patterns from raw frames', 'integrate', ...poni, '--bins', '300', '--gain', '1'],
  ['patterns whose errors come from the scatter', 'integrate', ...poni, '--bins', '300', '--error-model', 'azimuthal'],
  ['an interpolating warp', 'warp', '--shift', '0.3,0.6', '--kernel', 'bilinear'],
  ['a warp by area', 'warp', '--shift', '0.3,0.6', '--kernel', 'area'],
  ['the beam path', 'beam-path', ...poni, '--gas', 'air', '--beamstop', '3,80'],
])("gives the CPU's bits for %s, with small buffers and work-groups", ([, job, ...flags]) => {
  const run = (device, env = {}) =>
    fiducialJson([job, frames, ...flags, '--device', device, '--out', join(scratch(), 'out.h5')], { env }).out;
  const outputs = [run('cpu'), run('opencl:0', withModestDevice(1 << 19, 16))];
  expect(python('oracle/same_bits.py', ...outputs)).toEqual([[]]);
});
