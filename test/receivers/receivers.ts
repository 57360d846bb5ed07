import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { native } from '../../electron/core/base/native/addon.ts';
import { root, scratch } from '../support/paths.ts';

export const deps = join(root, 'out/deps');
const powder = (name: string, format: string, ...overlays: string[]) => ({
  ...{ name, format, script: 'powder.py', python: process.env.FIDUCIAL_PYTHON ?? join(deps, 'python/bin/python') },
  overlays: [...overlays, 'current'],
});
const other = (name: string) => ({ ...powder(name, name), script: 'high_energy.py' });
const crystal = (name: string, format: string) => ({
  ...{ name, format, script: 'crystal.py', python: join(deps, 'dials/bin/python') },
  overlays: [],
});

export const receivers = {
  pyFAI: powder('pyfai', 'pyfai'),
  'pyFAI 2026.5': powder('pyfai', 'pyfai', 'older-pyfai'),
  Dioptas: powder('dioptas', 'dioptas'),
  'Dioptas 0.7': powder('dioptas', 'dioptas', 'older-dioptas'),
  'FIT2D by pyFAI and fabio': powder('fit2d', 'fit2d'),
  ImageD11: other('imaged11'),
  "GSAS-II's formulas": other('gsas2'),
  "HEXRD's formulas": other('hexrd'),
  cfelpyutils: powder('crystfel', 'crystfel'),
  nxmx: crystal('nexus', 'nxmx'),
  'dxtbx for NXmx': crystal('nexusInDials', 'nxmx'),
  'dxtbx for DIALS': crystal('dials', 'dials'),
  'dxtbx for XDS': crystal('xds', 'xds'),
  "XDS's formula": crystal('xdsFormula', 'xds'),
  'dxtbx for a frame': crystal('frame', ''),
  'pyFAI for azimint.json': powder('worker', ''),
  xypattern: powder('pattern', ''),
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

/** The receivers take seconds to import, so each environment is started once. It ends with its standard input. */
function start({ script, python, overlays }) {
  // Away from the exports, so that a relative path in one would show. Dioptas keeps a log in the home folder.
  const home = scratch();
  const PYTHONPATH = overlays.map((each) => join(deps, 'receivers', each)).join(':');
  const child = spawn(python, [join(root, 'test/receivers', script)], {
    cwd: home,
    env: { ...process.env, HOME: home, PYTHONPATH, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1', PYFAI_OPENCL: '0' },
    stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const replies = createInterface(child.stdio[3])[Symbol.asyncIterator]();
  return async (question: unknown) => {
    child.stdin.write(`${JSON.stringify(question)}\n`);
    const { value, done } = await replies.next();
    const { answers, failure } = done ? { answers: undefined, failure: log } : JSON.parse(value);
    if (!answers) throw new Error(failure);
    return answers;
  };
}
const started = new Map<string, ReturnType<typeof start>>();

/** What a receiving program makes of each export: see answer.py. */
export function receive(receiver: Receiver, exports) {
  const { name, script, overlays } = receivers[receiver];
  const environment = [script, ...overlays].join();
  if (!started.has(environment)) started.set(environment, start(receivers[receiver]));
  const indices = ({ shape }) => (name === 'dioptas' ? indexImage(shape) : undefined);
  const complete = exports.map((each) => ({ probes: [[0, 0]], settings: {}, indices: indices(each), ...each }));
  return started.get(environment)([name, complete]);
}

export function digestOf(mask: Uint8Array, shape: number[]) {
  return { shape, sha256: createHash('sha256').update(mask.map(Math.sign)).digest('hex') };
}

export const distanceBetween = (a: number[], b: number[]) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/** The closest geometry moves a pixel along its ray too, which changes no angle. */
export const acrossRay = (ours: number[], theirs: number[]) =>
  distanceBetween(
    ours.map((part) => (part * Math.hypot(...theirs)) / Math.hypot(...ours)),
    theirs,
  );
