import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { FiducialError } from '../../contract/errors.ts';
import { readOptionsSchema, withReadOptions, writtenOptions, type ReadOptions } from '../../contract/read-options.ts';
import type { RunInput } from '../../contract/runs.ts';
import { reading } from './system-errors.ts';

export interface Input {
  file: string;
  dataset?: string;
  options?: ReadOptions;
}

/** Splits `file.h5::/path::name=value`. A file that really has two colons in its name is taken whole. */
export function splitInput(input: string): Input {
  if (!input.includes('::') || existsSync(input)) return { file: input };
  const { bare, written } = writtenOptions(input);
  const { data: options, error } = readOptionsSchema.safeParse(written);
  if (!options) {
    const problems = error.issues.map(({ path, message }) => [...path, message].join(': '));
    throw new FiducialError('bad-option', `${input}: ${problems.join('; ')}.`);
  }
  const at = bare.lastIndexOf('::');
  if (at < 0 || existsSync(bare)) return { file: bare, options };
  return { file: bare.slice(0, at), dataset: bare.slice(at + 2).replace(/^\/*/, '/'), options };
}

export function joinInput({ file, dataset, options }: Input): string {
  const bare = dataset === undefined ? file : `${file}::${dataset}`;
  return options ? withReadOptions(bare, options) : bare;
}

export function absoluteInput(input: string, folder = process.cwd()): string {
  const parts = splitInput(`${input.startsWith('/') ? '' : `${folder}/`}${input}`);
  return joinInput({ ...parts, file: resolve(parts.file) });
}

/** Enough to notice that a file has been replaced. */
export function fingerprint(path: string): RunInput {
  const { size, mtimeMs } = reading(path, () => statSync(path));
  return { path, size, modifiedMs: mtimeMs };
}
