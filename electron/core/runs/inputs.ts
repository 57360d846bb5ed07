import { resolve } from 'node:path';
import { inputGroups } from '../../model/map-inputs.ts';
import type { Recipe } from '../../model/recipe.ts';
import { basisOf } from '../../model/results/basis.ts';
import type { Result } from '../../model/results/result.ts';
import { hasMark, standingOf } from '../../model/results/standing.ts';
import type { Work } from '../../model/results/work.ts';
import type { StoredInput } from '../../model/runs.ts';
import { statFileSync } from '../base/files/hashing.ts';
import { fingerprint } from '../base/files/inputs.ts';
import type { Prepared } from '../correct/prepared.ts';
import { frameFilesOf } from '../frames/series/series.ts';
import { filesAt } from '../frames/stamps.ts';

type Role = 'frames' | 'source' | 'dark' | 'flat' | 'mask' | 'other';

/** A `source` is a further series, such as the darks that maps came from. */
function roleAt(key: string): Role {
  const [part] = key.split('.');
  if (part === 'series') return 'frames';
  if (key.endsWith('.files') || key.startsWith('maps.pedestals.')) return 'source';
  return part === 'dark' || part === 'flat' || part === 'mask' ? part : 'other';
}

/** A file that has changed since is no longer what a result was made from. A carried-over fit is not made again. */
function madeFrom(result: Result, recipe: Recipe): [key: string, paths: string[]][] {
  if (hasMark(standingOf(result, recipe), 'carried-over')) return [];
  const changed = result.inputs.filter(({ isChanged }) => isChanged).map(({ key }) => key);
  const groups = [...inputGroups(result.basis)].filter(([key]) => !changed.includes(key));
  return groups.map(([key, inputs]) => [key, filesAt(key, inputs)]);
}

/** Every file that was read, what the results were made from, and their own files. A setting that is off has none. */
export function inputsOf({ series, files }: Prepared, work: Work, alsoRead: string[] = []): StoredInput[] {
  const rolesOf = new Map<string, Set<Role>>();
  const add = (paths: string[], role: Role): void => {
    // A master may name data files that were never written.
    for (const path of paths.filter((each) => statFileSync(each))) {
      rolesOf.set(resolve(path), (rolesOf.get(resolve(path)) ?? new Set<Role>()).add(role));
    }
  };
  const others = (paths: string[]): string[] => paths.filter((path) => !rolesOf.has(resolve(path)));
  add(frameFilesOf(series), 'frames');
  for (const [key, inputs] of inputGroups(basisOf('integrate', work.recipe)))
    if (key !== 'series.files') add(filesAt(key, inputs), roleAt(key));
  for (const { maps } of work.results) if (maps) add([maps.file, maps.defects ?? maps.file], 'other');
  add(others(files), 'other');
  for (const [key, paths] of work.results.flatMap((result) => madeFrom(result, work.recipe))) {
    // Anything else is the recipe's own, unless the recipe has moved on to another file.
    if (/^(maps|calibration)\./.test(key)) add(paths, roleAt(key));
    else add(others(paths), 'source');
  }
  add(others(alsoRead), 'source');
  return [...rolesOf].map(([path, roles]) => ({
    ...fingerprint(path),
    roles: [...roles].join(),
    sha256: null,
    movedTo: null,
  }));
}
