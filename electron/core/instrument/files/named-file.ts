import { existsSync } from 'node:fs';
import { dirname, resolve, win32 } from 'node:path';

/** Looks where `file` says, and then beside it, since such files are moved together. */
export const namedFile = (name: string, file: string): string | undefined =>
  [name, win32.basename(name)].map((each) => resolve(dirname(file), each)).find(existsSync);
