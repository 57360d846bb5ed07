import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { filesUnder } from './libraries.ts';

/** A list for `sha256sum --check` or its like. */
export function checksumsOf(folder: string, algorithm: 'md5' | 'sha256'): string {
  const digestOf = (file: string): string => createHash(algorithm).update(readFileSync(file)).digest('hex');
  return filesUnder(folder)
    .map((file) => `${digestOf(file)}  ${relative(folder, file)}\n`)
    .join('');
}
