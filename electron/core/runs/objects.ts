import { renameSync, rmSync } from 'node:fs';
import { link, open, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { FiducialError } from '../../model/errors.ts';
import { hashBytes, hashFile, statFile } from '../base/files/hashing.ts';
import { partialPath, removeLeftovers } from '../base/files/partial-files.ts';
import { makeStoreFolder, share } from '../base/files/sharing.ts';
import { cannotWrite, flush } from './disk.ts';

const abandonedAfterMs = 24 * 3600_000;

/** Maps and kept files, each in a file named by its SHA-256, so that runs share those that are alike. */
export class ObjectFolder {
  readonly folder: string;
  private readonly staging: string;

  constructor(home: string) {
    this.folder = join(home, 'objects');
    this.staging = join(home, 'staging');
  }

  pathOf(sha256: string): string {
    return join(this.folder, sha256);
  }

  /** `what` names it for the user. */
  async read(sha256: string, what: string): Promise<Buffer> {
    const bytes = await readFile(this.pathOf(sha256)).catch(() => undefined);
    if (bytes && hashBytes(bytes) === sha256) return bytes;
    throw new FiducialError('store-unusable', `${this.pathOf(sha256)}: ${what} is ${bytes ? 'damaged' : 'missing'}.`);
  }

  async faultOf(sha256: string): Promise<'missing' | 'damaged' | undefined> {
    if (!(await statFile(this.pathOf(sha256)))) return 'missing';
    return (await hashFile(this.pathOf(sha256)).catch(() => '')) === sha256 ? undefined : 'damaged';
  }

  /**
   * Writes the objects aside, where no run sees them, and then calls `commit`.
   * That calls `place` while it holds the database's lock, so that emptying the bin cannot come between.
   */
  async adding<T>(
    objects: Map<string, () => Promise<Uint8Array>>,
    commit: (place: () => void) => Promise<T>,
  ): Promise<T> {
    const staged = new Map([...objects.keys()].map((sha256) => [sha256, partialPath(join(this.staging, 'object'))]));
    try {
      await this.clearAbandoned();
      for (const [sha256, load] of objects) await this.stage(sha256, staged.get(sha256) ?? '', load);
      return await commit(() => {
        if (staged.size === 0) return;
        makeStoreFolder(this.folder);
        for (const [sha256, path] of staged) renameSync(path, this.pathOf(sha256));
        flush(this.folder);
      });
    } catch (error) {
      throw cannotWrite(error, this.folder);
    } finally {
      await Promise.allSettled([...staged.values()].map((path) => rm(path, { force: true })));
    }
  }

  /** Only while the database's lock is held. */
  remove(sha256: string): void {
    rmSync(this.pathOf(sha256), { force: true });
  }

  private async stage(sha256: string, path: string, load: () => Promise<Uint8Array>): Promise<void> {
    makeStoreFolder(this.staging);
    // A second name keeps a shared object alive, and takes no space.
    const isShared =
      !(await this.faultOf(sha256)) &&
      (await link(this.pathOf(sha256), path).then(
        () => true,
        () => false,
      ));
    if (isShared) return;
    const bytes = await load();
    const handle = await open(path, 'wx', 0o444);
    try {
      await handle.writeFile(bytes);
      share(path, 'read');
      await handle.sync();
    } finally {
      await handle.close();
    }
  }

  /** What a killed save left behind. */
  private async clearAbandoned(): Promise<void> {
    removeLeftovers(this.staging);
    for (const name of await readdir(this.staging).catch(() => [])) {
      const path = join(this.staging, name);
      const stats = await stat(path).catch(() => undefined);
      if (stats && Date.now() - stats.ctimeMs > abandonedAfterMs) await rm(path, { force: true });
    }
  }
}
