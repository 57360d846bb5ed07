import type { Database, default as Sqlite } from 'better-sqlite3';
import { constants, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { copyFile, link, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FiducialError } from '../../model/errors.ts';
import { partialPath, removeLeftovers } from '../base/files/partial-files.ts';
import { makeStoreFolder, share } from '../base/files/sharing.ts';
import { makeInStore, requireSiteStore } from '../site/store-place.ts';
import { cannotWrite, flush } from './disk.ts';
import { migrate, versionOf } from './migrations/migrate.ts';

/** SQLite waits without yielding, so it waits briefly and is asked again. */
const blockingWaitMs = 200;
const longestWaitMs = 60_000;

async function loadSqlite(): Promise<typeof Sqlite> {
  // The library's binary crashes older versions of Node.js, which may still run every other command.
  if (Number(process.versions.napi) < 10) {
    throw new FiducialError('store-unusable', `Saved runs need Node.js 22 or later, and this is ${process.version}.`);
  }
  return (await import('better-sqlite3')).default;
}

/** The SQLite file. It is open only during a call, which lets NFS show each machine the others' changes. */
export class RunDatabase {
  readonly file: string;
  /** The file's size and time when it was last known to be sound. */
  private soundAt?: string;

  constructor(private readonly home: string) {
    this.file = join(home, 'runs.sqlite');
  }

  get exists(): boolean {
    return existsSync(this.file);
  }

  /** Where there is no database yet, `work` sees an empty one and nothing is created. */
  async read<T>(work: (database: Database) => T): Promise<T> {
    if (this.exists) return this.use((database) => database.transaction(work)(database), 'reads');
    requireSiteStore(this.home);
    return inEmptyDatabase(work);
  }

  /** Leaves an older database as it is, which its release may still have to open. */
  async countRuns(): Promise<number> {
    const count = (database: Database): number => Number(database.prepare('SELECT count(*) FROM runs').pluck().get());
    return this.exists ? this.use(count, 'looks') : 0;
  }

  /** One transaction. `work` starts only once it holds the lock, and its commit cannot be turned away. */
  async write<T>(work: (database: Database) => T): Promise<T> {
    if (!this.exists) await this.create();
    return this.use((database) => {
      const result = database.transaction(work).exclusive(database);
      this.soundAt = this.signature();
      return result;
    });
  }

  damaged(detail: string): FiducialError {
    return new FiducialError(
      'store-unusable',
      `${this.file}: the run database is damaged (${detail}), and was left untouched. ` +
        'Put a copy of it back, or move it aside to start a new one.',
    );
  }

  /** It appears whole, so an empty file is always a damaged one and never a new one. */
  private async create(): Promise<void> {
    const bytes = await inEmptyDatabase((database) => database.serialize());
    makeInStore(this.home, this.home);
    removeLeftovers(this.home);
    const temporary = partialPath(this.file);
    try {
      await writeFile(temporary, bytes);
      // SQLite gives its journal the permissions of the database.
      share(temporary, 'write');
      flush(temporary);
      // A journal that outlived its database would be played into the new one.
      if (existsSync(`${this.file}-journal`) && !this.exists) {
        throw new FiducialError(
          'store-unusable',
          `${this.file}-journal: belongs to a database that was moved. Move it too.`,
        );
      }
      // Unlike a rename, neither replaces a database that another process has just made.
      await link(temporary, this.file).catch(() => copyFile(temporary, this.file, constants.COPYFILE_EXCL));
      flush(this.home);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw cannotWrite(error, this.file);
    } finally {
      await rm(temporary, { force: true });
    }
  }

  private async use<T>(work: (database: Database) => T, purpose?: 'reads' | 'looks'): Promise<T> {
    const Library = await loadSqlite();
    const deadline = Date.now() + longestWaitMs;
    for (;;) {
      let database: Database | undefined;
      try {
        database = new Library(this.file, { timeout: blockingWaitMs, fileMustExist: true });
        this.prepare(database);
        if (purpose !== 'looks') database = this.migrated(Library, database, purpose === 'reads');
        return work(database);
      } catch (error) {
        if (!(error instanceof Library.SqliteError)) throw error;
        if (!error.code.startsWith('SQLITE_BUSY') || Date.now() > deadline) throw this.explain(error);
      } finally {
        database?.close();
      }
      await sleep(20 + 80 * Math.random());
    }
  }

  /** Writes nothing until the database is known to be ours, no newer than this program, and sound. */
  private prepare(database: Database): void {
    database.transaction(() => {
      if (versionOf(database) === 0) throw this.damaged('it is empty');
      const signature = this.signature();
      if (signature === this.soundAt) return;
      const verdict = database.pragma('quick_check(1)', { simple: true }) as string;
      if (verdict !== 'ok') throw this.damaged(verdict.replace(/^\*.*\n/, ''));
      this.soundAt = signature;
    })();
    // Write-ahead logging needs shared memory, which NFS lacks. Another program may have switched it on.
    database.pragma('journal_mode = DELETE');
    database.pragma('synchronous = EXTRA');
    database.pragma('foreign_keys = ON');
  }

  /** An older store that cannot be written, such as an archived one, is read through a copy in memory. */
  private migrated(Library: typeof Sqlite, database: Database, onlyReads: boolean): Database {
    try {
      migrate(database, (version) => {
        this.backUp(Library, version);
      });
      return database;
    } catch (error) {
      const { code = '' } = error as { code?: string };
      if (!onlyReads || !/^(cannot-write|SQLITE_(READONLY|CANTOPEN|FULL))/.test(code)) throw error;
      const copy = new Library(database.serialize());
      database.close();
      migrate(copy, () => undefined);
      return copy;
    }
  }

  private signature(): string {
    const { ino, size, mtimeNs } = statSync(this.file, { bigint: true });
    return [ino, size, mtimeNs].join();
  }

  private backUp(Library: typeof Sqlite, version: number): void {
    const time = new Date().toISOString().replace(/[-:]/g, '');
    const backup = join(this.home, 'backups', `runs-version-${version}-${time}.sqlite`);
    const temporary = join(dirname(backup), '.partial');
    // Closing a plain descriptor of the file would drop this process's lock, so SQLite does the reading.
    const reader = new Library(this.file, { readonly: true });
    try {
      makeStoreFolder(dirname(backup));
      for (const left of [temporary, `${temporary}-journal`]) rmSync(left, { force: true });
      reader.prepare('VACUUM INTO ?').run(temporary);
      share(temporary, 'write');
      flush(temporary);
      renameSync(temporary, backup);
      flush(dirname(backup));
    } catch (error) {
      if (existsSync(temporary)) rmSync(temporary);
      throw cannotWrite(error, backup);
    } finally {
      reader.close();
    }
  }

  private explain({ code, message }: InstanceType<Sqlite.SqliteError>): FiducialError {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return this.damaged(message);
    const cause = code.startsWith('SQLITE_BUSY')
      ? `another program has kept it locked for ${longestWaitMs / 1000} s`
      : code.endsWith('LOCK')
        ? 'its file system gives no locks. Set FIDUCIAL_HOME to a local folder'
        : message;
    const problem = `the run database cannot be used (${cause}). The saved runs are as they were`;
    return new FiducialError('store-unusable', `${this.file}: ${problem}.`);
  }
}

async function inEmptyDatabase<T>(work: (database: Database) => T): Promise<T> {
  const database = new (await loadSqlite())(':memory:');
  try {
    migrate(database, () => undefined);
    return work(database);
  } finally {
    database.close();
  }
}
