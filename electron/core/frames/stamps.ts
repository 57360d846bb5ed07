import { basename } from 'node:path';
import { toFailure } from '../../model/errors.ts';
import type { Input } from '../../model/input.ts';
import { inputGroups } from '../../model/map-inputs.ts';
import type { Recipe } from '../../model/recipe.ts';
import { isSameStamp, type MadeMaps, type Result, type Stamp } from '../../model/results/result.ts';
import type { Work } from '../../model/results/work.ts';
import { hashBytes, hashInput, statFileSync } from '../base/files/hashing.ts';
import type { Role } from './formats/format.ts';
import { withResponse } from './maps-file.ts';
import { checkFrames, openSeries } from './series/series.ts';

/** Up to this much of one input is read for its identity. Beyond it, sizes and times have to do. */
const mostHashedBytes = 64 << 20;
const mostHashedFiles = 256;
const mostCheckedFiles = 64;

export function roleAt(key: string): Role {
  if (key.endsWith('variance')) return 'variance';
  if (/^(dark|flat)\./.test(key)) return key.startsWith('dark') ? 'dark' : 'flat';
  return /^mask\.|\.mask$/.test(key) ? 'mask' : 'series';
}

/** A folder's files, or a master with its data files. Whatever holds no images stands for itself. */
export function filesAt(key: string, inputs: Input[]): string[] {
  try {
    const series = openSeries(inputs, roleAt(key), { lazily: true });
    // A master's later data files come to light only when their frames are checked.
    if (series.files.length <= mostCheckedFiles) checkFrames(series);
    return series.files;
  } catch (error) {
    if (toFailure(error).code === 'fault') throw error;
    // Series of several shapes or types, as the levels of an exposure scan may be, open one by one.
    return inputs.length > 1 ? inputs.flatMap((input) => filesAt(key, [input])) : inputs.map(({ file }) => file);
  }
}

/** Undefined if none of the files is there. */
export async function stampOf(key: string, files: string[]): Promise<Stamp | undefined> {
  const present = files.flatMap((file) => {
    const stats = statFileSync(file);
    return stats ? { file, stats } : [];
  });
  if (present.length === 0) return undefined;
  const listing = hashBytes(
    JSON.stringify(present.map(({ file, stats }) => [basename(file), stats.size, stats.mtimeMs])),
  );
  const bytes = present.reduce((sum, { stats }) => sum + stats.size, 0);
  if (bytes > mostHashedBytes || present.length > mostHashedFiles) return { key, listing, content: null };
  const hashes = await Promise.all(present.map(({ file, stats }) => hashInput(file, stats)));
  return { key, listing, content: hashes.includes(undefined) ? null : hashBytes(hashes.join()) };
}

/** The identity of every input that a basis names. */
export async function stampInputs(basis: Recipe): Promise<Stamp[]> {
  const stamps: Stamp[] = [];
  for (const [key, inputs] of inputGroups(basis)) {
    const stamp = await stampOf(key, filesAt(key, inputs));
    if (stamp) stamps.push(stamp);
  }
  return stamps;
}

/** The same stamps, each saying whether its files have changed. Files that are gone have not. */
export async function checkStamps(basis: Recipe, stamps: Stamp[]): Promise<Stamp[]> {
  const groups = inputGroups(basis);
  const checked: Stamp[] = [];
  for (const { isChanged: wasChanged, ...then } of stamps) {
    const group = groups.get(then.key);
    const now = group && (await stampOf(then.key, filesAt(then.key, group)));
    const isChanged = now ? !isSameStamp(now, then) : wasChanged;
    checked.push(isChanged ? { ...then, isChanged } : then);
  }
  return checked;
}

async function withOwnFileChecked(result: Result): Promise<Result> {
  const { maps } = result;
  const now = maps?.stamp && (await stampOf(maps.stamp.key, [maps.file]));
  if (!maps?.stamp || !now) return result;
  return {
    ...result,
    maps: { ...maps, stamp: { ...maps.stamp, isChanged: !isSameStamp(now, maps.stamp) || undefined } },
  };
}

/** The maps with the identity of their file as it is now. */
export const withOwnStamp = async (maps: MadeMaps): Promise<MadeMaps> => ({
  ...maps,
  stamp: await stampOf('maps', [maps.file]),
});

export async function withInputsChecked({ recipe, results }: Work): Promise<Work> {
  const checked: Result[] = [];
  for (const result of results.map(withResponse)) {
    checked.push(await withOwnFileChecked({ ...result, inputs: await checkStamps(result.basis, result.inputs) }));
  }
  return { recipe, results: checked };
}
