import type { RunMap } from '../../contract/calls/runs.ts';
import { FiducialError } from '../../model/errors.ts';
import type { MapImage } from '../frames/read-frame.ts';
import { compareRuns } from './compare.ts';
import { maskOf } from './contents.ts';
import type { RunStore } from './store.ts';

/** A stored map, or the difference of two, for the viewer. */
export async function shownMap(store: RunStore, { id, name, minus }: RunMap): Promise<MapImage> {
  const found = await store.find(id);
  const [rows, columns] = found.run.shape;
  const values =
    minus !== undefined
      ? (await compareRuns(store, minus, id)).differences[name]
      : name === 'mask'
        ? new Float32Array(maskOf(found.snapshot)).map(Math.sign)
        : (await store.mapsOf(found, [name]))[name];
  if (!(values instanceof Float32Array)) throw new FiducialError('bad-option', `Run ${id} has no map "${name}".`);
  return { rows, columns, values };
}
