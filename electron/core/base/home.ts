import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

/** The folder for the database and the demo. */
export function fiducialHome(): string {
  const { FIDUCIAL_HOME: chosen, XDG_DATA_HOME: data = '' } = process.env;
  if (chosen) return resolve(chosen);
  return join(isAbsolute(data) ? data : join(homedir(), '.local/share'), 'fiducial');
}

/** For what only saves time, and may be deleted at any moment. */
export function cacheFolder(): string {
  const { XDG_CACHE_HOME: cache = '' } = process.env;
  return join(isAbsolute(cache) ? cache : join(homedir(), '.cache'), 'fiducial');
}

/** Where a run's kept files are written out once the originals are gone. */
export const restoredFolder = (home: string): string => join(home, 'restored');

/** Where the windows keep each piece of work, in a file of its own. */
export const keptWorkFolder = (home: string): string => join(home, 'work');

/** Where release 0.1.0 kept its one piece of work. */
export const releasedSessionFile = (home: string): string => join(home, 'session.json');
