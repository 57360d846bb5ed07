import { existsSync, lstatSync, mkdirSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { isShared, makeStoreFolder } from './files/sharing.ts';
import { ifPossible } from './files/if-possible.ts';

/** What an account may have kept in a folder before that was shared. */
const ownNames = ['work', 'session.json', 'preferences.json', 'last-exports.json', 'unfinished.json', 'exports'];

/** The folder that the environment names. It also holds the store, unless that is given a place of its own. */
export function chosenHome(): string {
  const { FIDUCIAL_HOME: chosen, XDG_DATA_HOME: data = '' } = process.env;
  if (chosen) return resolve(chosen);
  return join(isAbsolute(data) ? data : join(homedir(), '.local/share'), 'fiducial');
}

/** For what is one account's own, such as the window's work. In a home that is shared, each account has a folder. */
export function fiducialHome(): string {
  const home = chosenHome();
  if (!process.env.FIDUCIAL_HOME || !isShared(home)) return home;
  const account = process.getuid?.();
  const own = join(home, 'accounts', String(account));
  if (existsSync(own)) return own;
  ifPossible(() => {
    makeStoreFolder(join(home, 'accounts'));
    mkdirSync(own, 0o700);
    for (const name of ownNames)
      if (lstatSync(join(home, name), { throwIfNoEntry: false })?.uid === account)
        renameSync(join(home, name), join(own, name));
  });
  return own;
}

/** Where a run's kept files are written out once the originals are gone. */
export const restoredFolder = (home: string): string => join(home, 'restored');

/** Where the windows keep each piece of work, in a file of its own. */
export const keptWorkFolder = (home: string): string => join(home, 'work');

/** Where release 0.1.0 kept its one piece of work. */
export const releasedSessionFile = (home: string): string => join(home, 'session.json');
