// What a rerun writes on its way, and takes away again.
import { mkdir, readdir, rm, statfs } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { FiducialError } from '../../model/errors.ts';
import type { Result } from '../../model/results/result.ts';
import { partialPath, removeLeftovers } from '../base/files/partial-files.ts';
import { describeSystemError } from '../base/files/system-errors.ts';
import { mapsFolder } from '../site/store-place.ts';

/** An output that nobody asked for is written only for its digests. */
export async function withScratchFile<T>(bytes: number | undefined, use: (file: string) => Promise<T>): Promise<T> {
  removeLeftovers(tmpdir());
  const folder = partialPath(join(tmpdir(), 'rerun'));
  await mkdir(folder, 0o700).catch((error: unknown) => {
    throw describeSystemError(error, 'cannot-write', tmpdir(), 'cannot be written');
  });
  try {
    const { bavail, bsize } = await statfs(folder);
    if (bytes !== undefined && bytes > 0.9 * bavail * bsize) {
      const advice = 'Name a file to write them to.';
      throw new FiducialError('cannot-write', `${tmpdir()}: has no room for its ${bytes} bytes. ${advice}`);
    }
    return await use(join(folder, 'output'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Maps that `work` adds to Fiducial's own folder are of no use unless it gets as far as the run that names them. */
export async function keepingMapsOnlyOnSuccess<T>(made: () => Result[], work: () => Promise<T>): Promise<T> {
  const folder = mapsFolder();
  const before = new Set(await readdir(folder).catch(() => []));
  const known = new Set(made().map(({ maps }) => maps?.file));
  try {
    return await work();
  } catch (error) {
    const files = made().flatMap(({ maps }) => (maps && !known.has(maps.file) ? maps.file : []));
    const added = files.filter((file) => dirname(file) === folder && !before.has(basename(file)));
    await Promise.allSettled(added.map((file) => rm(file, { force: true })));
    throw error;
  }
}
