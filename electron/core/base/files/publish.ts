// The one way to write a file that a user names: guarded, and whole or not at all.
import { existsSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { mkdir, open, type FileHandle } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { requirePlaces, requireReplaceable, withInputs, type Guard } from './guard.ts';
import { hashFile, statFileSync } from './hashing.ts';
import { partialPath, targetOf } from './partial-files.ts';
import { ifPossible } from './if-possible.ts';
import { describeSystemError, writing } from './system-errors.ts';

export interface Output {
  path: string;
  /** Writes the whole content to the given temporary file. */
  write: (temporary: string) => unknown;
  /** Serves as the temporary file, which may then be there already, and stays if the work fails. */
  keptAs?: string;
}

/** Takes outputs under a guard. `madeFrom` are files that were read for them, which they must not replace either. */
export type Publish = (outputs: Output[], madeFrom?: string[]) => Promise<void>;

const mostComparedBytes = 2 ** 28;

async function sameContent(a: string, b: string): Promise<boolean> {
  const [size, other] = [a, b].map((file) => statFileSync(file)?.size);
  if (size === undefined || size !== other || size > mostComparedBytes) return false;
  const [old, written] = await Promise.all([hashFile(a).catch(() => 'unreadable'), hashFile(b)]);
  return old === written;
}

async function inheritAccess(handle: FileHandle, path: string): Promise<void> {
  const old = statFileSync(path);
  if (!old) return;
  // Only root gives a file away, only a member gives it to a group, and some file systems have no permissions at all.
  await handle.chown(-1, old.gid).catch(() => undefined);
  await handle.chmod(old.mode & 0o777).catch(() => undefined);
  await handle.chown(old.uid, -1).catch(() => undefined);
}

async function writePartial({ path, write, keptAs }: Output, temporary: string): Promise<void> {
  try {
    // What replaces a private file is not readable meanwhile either.
    const handle = await open(temporary, keptAs ? 'a' : 'wx', (statFileSync(path)?.mode ?? 0o666) | 0o600);
    try {
      await write(temporary);
      await inheritAccess(handle, path);
      await handle.sync();
    } finally {
      await handle.close();
    }
  } catch (error) {
    const isAborted = error instanceof DOMException;
    if (error instanceof Error && !isAborted) error.message = error.message.replaceAll(temporary, () => path);
    throw describeSystemError(error, 'cannot-write', path, 'cannot be written');
  }
}

/**
 * Runs `work`, whose outputs take their places together once it has succeeded. Until then every earlier file stays as
 * it is. A file that already has the same content is left alone. The `superseded` files go at the same moment.
 */
export async function publishTogether<T>(
  guard: Guard,
  work: (publish: Publish) => Promise<T>,
  superseded: string[] = [],
): Promise<T> {
  const staged: { path: string; temporary: string; isKept: boolean }[] = [];
  const targets = new Set<string>();
  const stage: Publish = async (outputs, madeFrom = []) => {
    requirePlaces(
      outputs.map(({ path }) => path),
      withInputs(guard, () => madeFrom),
      targets,
    );
    for (const output of outputs) {
      guard.signal?.throwIfAborted();
      const temporary = output.keptAs ?? partialPath(targetOf(output.path));
      staged.push({ path: output.path, temporary, isKept: output.keptAs !== undefined });
      await writePartial(output, temporary);
    }
  };
  try {
    const outcome = await work(stage);
    const changed: typeof staged = [];
    for (const each of staged) if (!(await sameContent(each.path, each.temporary))) changed.push(each);
    // Nothing is awaited from here on, so that no signal comes between two files.
    guard.signal?.throwIfAborted();
    requireReplaceable(
      changed.map(({ path }) => path),
      guard,
      superseded,
    );
    for (const path of superseded) writing(path, () => rmSync(path, { force: true }));
    for (const { path, temporary } of changed) writing(path, () => renameSync(temporary, targetOf(path)));
    return outcome;
  } finally {
    for (const { temporary, isKept } of staged) if (!isKept) ifPossible(() => rmSync(temporary, { force: true }));
  }
}

/** For outputs that take their places at once. */
export const publisher =
  (guard: Guard = {}): Publish =>
  (outputs, madeFrom) =>
    publishTogether(guard, (publish) => publish(outputs, madeFrom));

/** For Fiducial's own folder, where a file's name says what it holds. */
export const publishInHome = publisher({ overwrite: true });

export async function makeDirectory(directory: string): Promise<void> {
  await mkdir(directory, { recursive: true }).catch((error: unknown) => {
    throw describeSystemError(error, 'cannot-write', directory, 'the folder cannot be made');
  });
}

/** Makes a folder for `work`, and takes it away again if that fails. */
export async function inDirectory<T>(directory: string, work: () => Promise<T>): Promise<T> {
  const absent: string[] = [];
  for (let folder = resolve(directory); !existsSync(folder); folder = dirname(folder)) absent.push(folder);
  try {
    await makeDirectory(directory);
    return await work();
  } catch (error) {
    for (const folder of absent) ifPossible(() => rmdirSync(folder));
    throw error;
  }
}
