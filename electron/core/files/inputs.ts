import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { RunInput } from '../../contract/runs.ts';
import { reading } from './system-errors.ts';

/** Splits `file.h5::/path`. A file that really has two colons in its name is taken whole. */
export function splitInput(input: string): { file: string; dataset?: string } {
  const at = input.lastIndexOf('::');
  if (at < 0 || existsSync(input)) return { file: input };
  return { file: input.slice(0, at), dataset: input.slice(at + 2).replace(/^\/*/, '/') };
}

export function absoluteInput(input: string, folder = process.cwd()): string {
  const { file, dataset } = splitInput(`${input.startsWith('/') ? '' : `${folder}/`}${input}`);
  return resolve(file) + (dataset === undefined ? '' : `::${dataset}`);
}

/** Enough to notice that a file has been replaced. */
export function fingerprint(path: string): RunInput {
  const { size, mtimeMs } = reading(path, () => statSync(path));
  return { path, size, modifiedMs: mtimeMs };
}
