import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** For what only saves time, and may be deleted at any moment. */
export function cacheFolder(): string {
  const { XDG_CACHE_HOME: cache = '' } = process.env;
  return join(isAbsolute(cache) ? cache : join(homedir(), '.cache'), 'fiducial');
}
