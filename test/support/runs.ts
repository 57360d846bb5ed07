import Sqlite from 'better-sqlite3';
import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { takeSnapshot } from '../../electron/core/runs/snapshot.ts';
import { RunStore } from '../../electron/core/runs/store.ts';
import { workOf } from '../../electron/model/results/work.ts';
import { fiducial, fiducialJson } from './cli.ts';
import { imageFile } from './fixtures.ts';
import { scratch } from './paths.ts';
import { python } from './python.ts';
import { recipeFrom } from './series.ts';

export const smallShape = [4, 6];

/** Simulated frames with a dark of three frames, a flat and a mask, in a folder of their own. */
export function smallInputs(folder = scratch()) {
  const file = (name, dtype, frames, values) => imageFile(dtype, [frames, ...smallShape], values, join(folder, name));
  return {
    folder,
    frames: file('frames.h5', 'uint16', 2, (i) => 500 + i),
    dark: file('dark.h5', 'uint16', 3, (i) => 100 + (i % 7)),
    flat: file('flat.h5', 'float32', 1, (i) => 1 + i / 100),
    mask: file('mask.h5', 'uint8', 1, (i) => Number(i === 9)),
  };
}

export const recipeFor = ({ frames, dark, flat, mask }, more = {}) =>
  recipeFrom({
    series: { files: [frames].flat() },
    dark: { enabled: Boolean(dark), file: dark },
    flat: { enabled: Boolean(flat), file: flat },
    mask: { file: mask },
    ...more,
  });

export const snapshotOf = (recipe) => takeSnapshot(workOf(recipe));

export const newStore = () => new RunStore(scratch());

export const saveAs = (store: RunStore, label, snapshot) =>
  store.save(typeof label === 'string' ? { name: label } : label, snapshot, { device: 'CPU' });

/** Works on a store's database behind its back. */
export function withDatabase(store: RunStore, work) {
  const database = new Sqlite(store.file);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

let simulated: string | undefined;

/**
 * A store and a temporary folder of their own, and a folder `data` with simulated inputs for every job, where the
 * commands run on the CPU. A command's words are split at spaces.
 */
export function workplace() {
  if (!simulated) python('released/simulate.py', (simulated = scratch()), 'fixtures');
  const [home, temporary, data] = [scratch(), scratch(), join(scratch(), 'data')];
  cpSync(simulated, data, { recursive: true });
  const env = { FIDUCIAL_HOME: home, TMPDIR: temporary };
  const cwd = join(data, '..');
  // Its commands go on after `data` has been moved away.
  const options = () => ({ env, cwd: existsSync(data) ? data : cwd });
  const words = (line: string) => [...line.split(' '), '--device', 'cpu'];
  return {
    ...{ home, temporary, data, env, store: new RunStore(home) },
    at: (name: string) => join(data, name),
    json: (line: string) => fiducialJson(words(line), options()),
    run: (line: string) => fiducial(words(line), options()),
    /** Multiplies a file's frames from `first` on, in place and with its time put back. */
    scale: (name: string, factor: number, first = 0) =>
      python('oracle/scale_frames.py', resolve(data, name), String(factor), String(first)),
  };
}

export const fitRings = 'calibrate rings.h5 --calibrant LaB6 --pixel-size 200 --wavelength 0.5';
