import { FiducialError } from '../../model/errors.ts';
import { statSync } from '../base/files/on-disk.ts';
import { arrayTypes, type Pixels } from '../base/native/file-types.ts';
import type { Shape } from '../../model/recipe.ts';
import { isSame } from '../../model/same.ts';
import { largeArray } from '../base/large-array.ts';
import { native } from '../base/native/addon.ts';
import { runNative } from '../base/native/run-native.ts';
import { withBytes } from './formats/file-bytes.ts';
import { withHdf5 } from './formats/hdf5/access.ts';
import { hdf5 } from './formats/hdf5/hdf5.ts';
import { openSeries, selectFrames, type Series } from './series/series.ts';

export const isHdf5 = (file: string): boolean => withBytes(file, (bytes) => hdf5.recognises(bytes));

/** A few whole images as they are stored, with no rule on what is valid. */
export async function readStored(series: Series, start = 0, end = series.frames): Promise<Pixels> {
  const { plan, missing } = selectFrames(series, { start, end });
  if (missing.length > 0) throw new FiducialError('unreadable-file', `${series.source}: a part of it has no data.`);
  const into = new arrayTypes[plan.dtype]((end - start) * series.rows * series.columns);
  await runNative(native.readFrames, { plan, into });
  return into;
}

export async function readFloats(series: Series, start?: number, end?: number): Promise<Float32Array> {
  const stored = await readStored(series, start, end);
  if (stored instanceof BigInt64Array || stored instanceof BigUint64Array) {
    return Float32Array.from(stored as Iterable<bigint>, Number);
  }
  return stored instanceof Float32Array ? stored : new Float32Array(stored);
}

/** As a mask, because HDF5 does not store the chunks of a map that hold only zeros. */
export const openDataset = (file: string, dataset: string): Series => openSeries([{ file, dataset }], 'mask');

/** A dataset that Fiducial wrote, whose type and length are known. */
export async function readOwn<T extends Pixels>(
  file: string,
  path: string,
  Type: new (length: number) => T,
  length: number,
): Promise<T> {
  const stored = await readStored(openDataset(file, path));
  if (stored instanceof Type && stored.length === length) return stored;
  throw new FiducialError('unreadable-file', `${file}: ${path} has another type or shape than Fiducial gave it.`);
}

/** The same for an image of several words a pixel, which may be wider than a frame is allowed to be. */
export async function readOwnWords(file: string, dataset: string, [rows, columns]: Shape): Promise<BigUint64Array> {
  const node = withHdf5(file, (opened) => opened.node(dataset));
  if (node?.dtype !== 'uint64' || !isSame(node.shape, [rows, columns]) || statSync(file).size < 8 * rows * columns) {
    throw new FiducialError('unreadable-file', `${file}: ${dataset} has another type or shape than Fiducial gave it.`);
  }
  const source = { kind: 'hdf5', dataset, frameAxes: 2, start: 0, step: 1 } as const;
  const into = largeArray(BigUint64Array, rows * columns);
  await runNative(native.readFrames, {
    plan: { dtype: 'uint64', rows, columns, stretches: [{ file, source, first: 0, count: 1 }] },
    into,
  });
  return into;
}
