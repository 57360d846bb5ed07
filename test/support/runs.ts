import Sqlite from 'better-sqlite3';
import { join } from 'node:path';
import { recipeSchema } from '../../electron/contract/recipe.ts';
import { Preparer } from '../../electron/core/recipe/preparer.ts';
import { takeSnapshot } from '../../electron/core/runs/snapshot.ts';
import { RunStore } from '../../electron/core/runs/store.ts';
import { imageFile } from './fixtures.ts';
import { scratch } from './paths.ts';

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
  recipeSchema.parse({
    version: 1,
    series: { files: [frames].flat() },
    dark: { enabled: Boolean(dark), file: dark },
    flat: { enabled: Boolean(flat), file: flat },
    mask: { file: mask },
    ...more,
  });

export const snapshotOf = async (recipe) => takeSnapshot(await new Preparer().prepare(recipe));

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
