// A folder that its group may write is shared. What Fiducial puts into one takes the folder's group and permissions,
// since an account's umask says nothing about what its colleagues need.
import { chmodSync, chownSync, existsSync, mkdirSync, renameSync, rmSync, statSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { partialPath } from './partial-files.ts';
import { ifPossible } from './if-possible.ts';

export const modeBits = { setGroup: 0o2000, sticky: 0o1000, groupWrites: 0o020 };

/** A umask of 002 lets the group write to any folder of an account's own, which alone shows no wish to share it. */
function sharedStats(folder: string): Stats | undefined {
  const stats = ifPossible(() => statSync(folder));
  if (!stats?.isDirectory() || !(stats.mode & modeBits.groupWrites) || stats.mode & modeBits.sticky) return undefined;
  const isOwn = stats.uid === process.getuid?.() && stats.gid === process.getgid?.();
  return isOwn && !(stats.mode & modeBits.setGroup) ? undefined : stats;
}

export const isShared = (folder: string): boolean => sharedStats(folder) !== undefined;

/** Opens a new file or folder to all who share the folder that it is in. In a private folder it stays as it is. */
export function share(path: string, use: 'read' | 'write' | 'folder'): void {
  const folder = sharedStats(dirname(path));
  if (!folder) return;
  const modes = { read: 0o444, write: 0o666, folder: 0o777 };
  const mode = ((folder.mode | 0o700) & modes[use]) | (use === 'folder' ? modeBits.setGroup : 0);
  // Only a member gives a file to a group, and some file systems have no permissions at all.
  ifPossible(() => chownSync(path, -1, folder.gid));
  ifPossible(() => chmodSync(path, mode));
}

/** With the folders above it. In a shared folder each appears with its permissions, so a kill locks nobody out. */
export function makeStoreFolder(folder: string): void {
  if (existsSync(folder)) return;
  makeStoreFolder(dirname(folder));
  if (!isShared(dirname(folder))) return void mkdirSync(folder, { recursive: true });
  const temporary = partialPath(folder);
  try {
    mkdirSync(temporary);
    share(temporary, 'folder');
    if (!existsSync(folder)) renameSync(temporary, folder);
  } catch (error) {
    // Another process may have made it meanwhile.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
}
