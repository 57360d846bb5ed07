import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { toFailure } from '../../contract/errors.ts';
import type { StoredInput } from '../../contract/runs.ts';
import { fingerprint, splitInput } from '../files/inputs.ts';
import { mapInputs } from '../recipe/map-inputs.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { openSeries } from '../series/series.ts';

type Role = 'frames' | 'source' | 'dark' | 'flat' | 'mask' | 'other';

/** `key` is where the recipe names the input. A `source` is a further series, such as the darks that maps came from. */
function roleAt(key: (string | number)[]): Role {
  const [first, second] = key;
  if (key.includes('files') || (first === 'maps' && second === 'pedestals'))
    return first === 'series' ? 'frames' : 'source';
  return first === 'dark' || first === 'flat' || first === 'mask' ? first : 'other';
}

/** A folder's files, or a master with its data files. Undefined if the input is not images. */
function imageFiles(input: string, role: Role, key: (string | number)[]): string[] | undefined {
  const wantedAs = key.includes('variance')
    ? 'variance'
    : role === 'dark' || role === 'flat' || role === 'mask'
      ? role
      : 'series';
  try {
    return openSeries([input], wantedAs).files;
  } catch (error) {
    const { code } = toFailure(error);
    if (code === 'fault') throw error;
    return code === 'ambiguous-dataset' ? [resolve(splitInput(input).file)] : undefined;
  }
}

/** Every file that was read, and the images that the recipe names as the source or the result of earlier work. */
export function inputsOf({ recipe, series, files }: Prepared, others: string[] = []): StoredInput[] {
  const wasRead = new Set(files.map((file) => resolve(file)));
  const rolesOf = new Map<string, Set<Role>>();
  const add = (paths: string[], role: Role): void => {
    for (const path of paths) rolesOf.set(resolve(path), (rolesOf.get(resolve(path)) ?? new Set<Role>()).add(role));
  };
  // A master may name data files that were never written.
  add(
    series.files.filter((file) => existsSync(file)),
    'frames',
  );
  mapInputs(recipe, (input, key) => {
    const role = roleAt(key);
    const file = resolve(splitInput(input).file);
    if (role === 'frames' || !existsSync(file)) return input;
    const paths = imageFiles(input, role, key) ?? (wasRead.has(file) ? [file] : []);
    // A correction that is switched off has read nothing.
    add(role === 'source' || role === 'other' ? paths : paths.filter((path) => wasRead.has(path)), role);
    return input;
  });
  add(
    [...wasRead].filter((path) => !rolesOf.has(path) && existsSync(path)),
    'other',
  );
  add(
    others.filter((path) => !rolesOf.has(resolve(path))),
    'source',
  );
  return [...rolesOf].map(([path, roles]) => ({
    ...fingerprint(path),
    roles: [...roles].join(),
    sha256: null,
    movedTo: null,
  }));
}
