import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { native } from '../../electron/core/native/module.ts';
import { textFile } from '../support/fixtures.ts';
import { root, scratch } from '../support/paths.ts';

const deps = join(root, 'out/deps');
const powder = (name: string, format: string, ...overlays: string[]) => ({
  ...{ name, format, script: 'powder.py', python: process.env.FIDUCIAL_PYTHON ?? join(deps, 'python/bin/python') },
  overlays: [...overlays, 'current'],
});
const crystal = (name: string, format: string) => ({
  ...{ name, format, script: 'crystal.py', python: join(deps, 'dxtbx/bin/python') },
  overlays: [],
});

export const receivers = {
  pyFAI: powder('pyfai', 'pyfai'),
  'pyFAI 2026.5': powder('pyfai', 'pyfai', 'older-pyfai'),
  Dioptas: powder('dioptas', 'dioptas'),
  'Dioptas 0.7': powder('dioptas', 'dioptas', 'older-dioptas'),
  'FIT2D by pyFAI and fabio': powder('fit2d', 'fit2d'),
  cfelpyutils: powder('crystfel', 'crystfel'),
  nxmx: crystal('nexus', 'nxmx'),
  'dxtbx for NXmx': crystal('nexusInDials', 'nxmx'),
  'dxtbx for DIALS': crystal('dials', 'dials'),
  'dxtbx for XDS': crystal('xds', 'xds'),
  h5py: powder('jungfrau', 'jungfrau'),
};
export type Receiver = keyof typeof receivers;

/** A TIFF in which each pixel holds its own index. */
export function indexImage([rows, columns]) {
  const file = join(scratch(), 'indices.tif');
  const pixels = new Float32Array(rows * columns).map((_, index) => index);
  native.writeTiff({ file, dtype: 'float32', rows, columns, pixels });
  return file;
}

/** What a receiving program makes of each export: see answer.py. */
export function receive(receiver: Receiver, exports: object[]) {
  const { name, script, python, overlays } = receivers[receiver];
  const complete = exports.map((each) => ({
    ...{ probes: [[0, 0]], settings: {}, indices: name === 'dioptas' ? indexImage(each.shape) : undefined },
    ...each,
  }));
  const home = scratch();
  const output = execFileSync(
    python,
    ['-B', join(root, 'test/receivers', script), name, textFile('exports.json', JSON.stringify(complete))],
    {
      // Away from the exports, so that a relative path in one would show. Dioptas keeps a log in the home folder.
      cwd: home,
      env: { ...process.env, HOME: home, PYTHONPATH: overlays.map((each) => join(deps, 'receivers', each)).join(':') },
      encoding: 'utf8',
      maxBuffer: 1 << 28,
      stdio: ['ignore', 'pipe', 'pipe'],
    },
  );
  return JSON.parse(output.trimEnd().split('\n').at(-1));
}

export function digestOf(mask: Uint8Array, shape: number[]) {
  return { shape, sha256: createHash('sha256').update(mask.map(Math.sign)).digest('hex') };
}

export const distanceBetween = (a: number[], b: number[]) => Math.hypot(...a.map((value, axis) => value - b[axis]));
