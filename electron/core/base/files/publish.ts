import { existsSync, realpathSync, statSync } from 'node:fs';
import { mkdir, open, readFile, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { describeSystemError } from './system-errors.ts';

export interface Output {
  path: string;
  /** Writes the whole content to the given temporary file. */
  write: (temporary: string) => unknown;
}

interface PublishOptions {
  overwrite: boolean;
  /** Files that the outputs were made from, and so must never replace. */
  inputs?: string[];
}

/** A link is written through, not replaced. */
const targetOf = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** Where process `pid` keeps an output until it is whole. */
export function partialPath(path: string, pid: number): string {
  const target = targetOf(path);
  return join(dirname(target), `.${basename(target).slice(0, 60)}.${pid}.partial`);
}

function checkDestination(path: string, inputs: string[]): void {
  if (!existsSync(path)) return;
  const existing = statSync(path);
  if (!existing.isFile()) throw new FiducialError('cannot-write', `${path}: exists and is not a plain file.`);
  const isInput = inputs.some((input) => {
    const other = statSync(input, { throwIfNoEntry: false });
    return other?.dev === existing.dev && other.ino === existing.ino;
  });
  if (isInput) throw new FiducialError('cannot-write', `${path}: is an input of this job. Choose another name.`);
}

async function sameContent(a: string, b: string): Promise<boolean> {
  const { size } = statSync(a);
  return size === statSync(b).size && size < 2 ** 28 && (await readFile(a)).equals(await readFile(b));
}

async function writePartial({ path, write }: Output, temporary: string): Promise<void> {
  try {
    const handle = await open(temporary, 'w');
    try {
      await write(temporary);
      await handle.sync();
    } finally {
      await handle.close();
    }
  } catch (error) {
    if (error instanceof Error) error.message = error.message.replaceAll(temporary, () => path);
    throw describeSystemError(error, 'cannot-write', path, 'cannot be written');
  }
}

/** Makes the outputs appear whole or not at all. A file that already has the same content is left alone. */
export async function publish(outputs: Output[], { overwrite, inputs = [] }: PublishOptions): Promise<void> {
  for (const { path } of outputs) checkDestination(path, inputs);
  const temporaryOf = (path: string): string => partialPath(path, process.pid);
  try {
    const changed: string[] = [];
    for (const output of outputs) {
      const { path } = output;
      await writePartial(output, temporaryOf(path));
      if (!existsSync(path) || !(await sameContent(path, temporaryOf(path)))) changed.push(path);
    }
    const taken = changed.filter((path) => existsSync(path));
    if (taken.length > 0 && !overwrite) {
      const verb = taken.length > 1 ? 'exist' : 'exists';
      throw new FiducialError('file-exists', `${taken.join(', ')}: already ${verb} with other content.`);
    }
    for (const path of changed) {
      await rename(temporaryOf(path), targetOf(path)).catch((error: unknown) => {
        throw describeSystemError(error, 'cannot-write', path, 'cannot be written');
      });
    }
  } finally {
    await Promise.allSettled(outputs.map(({ path }) => rm(temporaryOf(path), { force: true })));
  }
}

export async function makeDirectory(directory: string): Promise<void> {
  await mkdir(directory, { recursive: true }).catch((error: unknown) => {
    throw describeSystemError(error, 'cannot-write', directory, 'the folder cannot be made');
  });
}
