import type { Database } from 'better-sqlite3';
import { FiducialError } from '../../../model/errors.ts';
import { createTables } from './002-schema.ts';
import { addAmendments } from './003-amendments.ts';

/** The first released format. */
const firstVersion = 2;

/** The first makes an empty database, and each later one adds a version. A released one is never edited: add the next. */
export const migrations = [createTables, addAmendments];
const newestOf = (steps: string[]): number => firstVersion + steps.length - 1;

/** "FIDU", which tells our databases from other programs'. */
const applicationId = 0x46494455;

/** Refuses a database that is newer or not ours. */
export function versionOf(database: Database, newest = newestOf(migrations)): number {
  const refuse = (cause: string): FiducialError => new FiducialError('store-unusable', `${database.name}: ${cause}.`);
  const version = database.pragma('user_version', { simple: true }) as number;
  const isEmpty = version === 0 && database.prepare('SELECT 1 FROM sqlite_schema').get() === undefined;
  if (version > newest) {
    throw refuse(`has format version ${version}, and this Fiducial reads up to ${newest}. Use a newer Fiducial`);
  }
  if (!isEmpty && database.pragma('application_id', { simple: true }) !== applicationId) {
    throw refuse('is the database of another program. Set FIDUCIAL_HOME to another folder');
  }
  if (!isEmpty && version < firstVersion) {
    throw refuse(`has format version ${version}, which no release of Fiducial wrote. Move it aside to start a new one`);
  }
  return version;
}

/** `backUp` runs before each step, while no other process can write. */
export function migrate(database: Database, backUp: (version: number) => void, steps = migrations): void {
  // The version is read again under the write lock, because another process may be migrating too.
  const applyNext = database.transaction(() => {
    const version = versionOf(database, newestOf(steps));
    const next = Math.max(version + 1, firstVersion);
    const step = steps[next - firstVersion];
    if (step === undefined) return;
    if (version > 0) backUp(version);
    database.exec(step);
    database.pragma(`application_id = ${applicationId}`);
    database.pragma(`user_version = ${next}`);
  });
  const currentVersion = database.transaction(() => versionOf(database, newestOf(steps)));
  while (currentVersion() < newestOf(steps)) applyNext.immediate();
}
