import type { Database } from 'better-sqlite3';
import { FiducialError } from '../../../contract/errors.ts';
import { createRuns } from './001-runs.ts';

/** Migration N takes a database to version N. A released one is never edited: add the next. */
export const migrations = [createRuns];

/** "FIDU", which tells our databases from other programs'. */
const applicationId = 0x46494455;

function versionOf(database: Database, newest: number): number {
  const refuse = (cause: string): FiducialError => new FiducialError('store-unusable', `${database.name}: ${cause}.`);
  const version = database.pragma('user_version', { simple: true }) as number;
  const isEmpty = version === 0 && database.prepare('SELECT 1 FROM sqlite_schema').get() === undefined;
  if (version > newest) {
    throw refuse(`has format version ${version}, and this Fiducial reads up to ${newest}. Use a newer Fiducial`);
  }
  if (!isEmpty && database.pragma('application_id', { simple: true }) !== applicationId) {
    throw refuse('is the database of another program. Set FIDUCIAL_HOME to another folder');
  }
  return version;
}

export function migrate(database: Database, steps = migrations): void {
  // The version is read again under the write lock, because another process may be migrating too.
  const applyNext = database.transaction(() => {
    const version = versionOf(database, steps.length);
    const step = steps[version];
    if (step === undefined) return;
    database.exec(step);
    database.pragma(`application_id = ${applicationId}`);
    database.pragma(`user_version = ${version + 1}`);
  });
  const currentVersion = database.transaction(() => versionOf(database, steps.length));
  while (currentVersion() < steps.length) applyNext.immediate();
}
