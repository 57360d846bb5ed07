import { resolve } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { readOptionsSchema, withReadOptions, type Input, type ReadOptions } from '../../../model/input.ts';
import type { RunInput } from '../../../model/runs.ts';
import { existsSync, statSync, withLostLetters } from './on-disk.ts';
import { reading } from './system-errors.ts';

const optionsPart = /::[a-z]+=[\w ]*(?:,\s*[a-z]+=[\w ]*)*(?=::|$)/gi;

function readOptionsIn(written: string): ReadOptions {
  const pairs = (written.match(optionsPart) ?? []).flatMap((part) => part.slice(2).toLowerCase().split(','));
  const named = pairs.map((pair) => pair.split('=').map((word) => word.trim()) as [string, string]);
  const { data, error } = readOptionsSchema.safeParse(Object.fromEntries(named));
  if (data) return data;
  const problems = error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw new FiducialError('bad-option', `${written}: ${problems.join('; ')}.`);
}

/** Resolving thousands of paths takes long, and most have nothing to resolve. */
const tidied = (path: string): string => withLostLetters(/^[^/]|\/\.{0,2}(\/|$)/.test(path) ? resolve(path) : path);

/** Where the dataset's path starts, or -1. Either name may hold two colons, so the file that exists decides. */
function endOfFile(written: string): number {
  if (existsSync(written)) return -1;
  const places = [...written.matchAll(/:(?=:)/g)].map(({ index }) => index);
  return places.findLast((at) => existsSync(written.slice(0, at))) ?? places.at(-1) ?? -1;
}

/**
 * Reads `file.h5::/path::name=value`, where a relative path starts at `folder`.
 * A file that really has two colons in its name is taken whole.
 */
export function parseInput(text: string, folder = process.cwd()): Input {
  const written = text.startsWith('/') ? text : `${folder}/${text}`;
  if (!written.includes('::') || existsSync(written)) return { file: tidied(written) };
  const bare = written.replace(optionsPart, '');
  const at = endOfFile(bare);
  const input =
    at < 0
      ? { file: tidied(bare) }
      : { file: tidied(bare.slice(0, at)), dataset: bare.slice(at + 2).replace(/^\/*/, '/') };
  return withReadOptions(input, readOptionsIn(written));
}

/** Enough to notice that a file has been replaced. */
export function fingerprint(path: string): RunInput {
  const { size, mtimeMs } = reading(path, () => statSync(path));
  return { path, size, modifiedMs: mtimeMs };
}
