import type { Database } from 'better-sqlite3';
import { FiducialError } from '../../../contract/errors.ts';
import { createRuns } from './001-runs.ts';
import { addHistory } from './002-history.ts';

/** Migration N takes a database to version N. A released one is never edited: add the next. */
export const migrations = [createRuns, addHistory];

/** "FIDU", which tells our databases from other programs'. */
const applicationId = 0x46494455;

/** Refuses a database that is newer or not ours. */
export function versionOf(database: Database, newest = migrations.length): number {
  const refuse = (cause: string): FiducialError => new FiducialError('store-unusable', `${database.name}: ${cause}.`);
  const version = database.pragma('user_version', { simple: true }) as number;
  const isEmpty = version === 0 && database.prepare('SELECT 1 FROM sqlite_schema').get() === undefined;
  if (version > newest) {
    throw refuse(`has format version ${version}, and this Fiducial reads up to ${newest}. Use a newer Fiducial`);
  }
  if (!isEmpty && database.pragma('application_id', { simple: true }) !== applicationId) {
    throw refuse('is the database of another program. Set FIDUCIAL_HOME to another folder');
  }
  if (!isEmpty && version < 1) throw refuse(`is damaged: it states the format version ${version}`);
  return version;
}

/** `backUp` runs before each step, while no other process can write. */
export function migrate(database: Database, backUp: (version: number) => void, steps = migrations): void {
  // The version is read again under the write lock, because another process may be migrating too.
  const applyNext = database.transaction(() => {
    const version = versionOf(database, steps.length);
    const step = steps[version];
    if (step === undefined) return;
    if (version > 0) backUp(version);
    database.exec(step);
    database.pragma(`application_id = ${applicationId}`);
    database.pragma(`user_version = ${version + 1}`);
  });
  const currentVersion = database.transaction(() => versionOf(database, steps.length));
  while (currentVersion() < steps.length) applyNext.immediate();
}
