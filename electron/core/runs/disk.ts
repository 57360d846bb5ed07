import { closeSync, fsyncSync, openSync, readFileSync, realpathSync } from 'node:fs';
import { warning, type Notice } from '../../model/notice.ts';
import { describeSystemError } from '../base/files/system-errors.ts';

/** Makes a file's content, or a folder's names, survive a power cut. */
export function flush(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } catch (error) {
    // Some network file systems cannot flush a folder, and write names through anyway.
    if ((error as NodeJS.ErrnoException).code !== 'EINVAL') throw error;
  } finally {
    closeSync(descriptor);
  }
}

export const cannotWrite = (error: unknown, path: string): unknown =>
  describeSystemError(error, 'cannot-write', path, 'cannot be written, and the saved runs are as they were');

/** Mount options of NFS, SMB and Lustre under which a lock is not seen by other machines. */
const localLocking = /^(nolock|local_lock=(all|posix)|nobrl|localflock|noflock)$/;

/** `mounts` is the text of /proc/mounts. */
export function localLockingOption(path: string, mounts: string): string | undefined {
  let found = { point: '', options: '' };
  for (const line of mounts.split('\n')) {
    const [, escaped = '', , options = ''] = line.split(' ');
    const point = escaped.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
    const holdsPath = `${path}/`.startsWith(point.replace(/\/?$/, '/'));
    if (holdsPath && point.length >= found.point.length) found = { point, options };
  }
  return found.options.split(',').find((option) => localLocking.test(option));
}

export function lockingNotices(home: string): Notice[] {
  let option: string | undefined;
  try {
    option = localLockingOption(realpathSync(home), readFileSync('/proc/mounts', 'utf8'));
  } catch {
    return [];
  }
  if (option === undefined) return [];
  return [
    warning(
      'local-locks',
      `is mounted with ${option}, so other machines do not see this one's locks. ` +
        'Use these runs from one machine at a time, or set FIDUCIAL_HOME to a local folder.',
      { file: home },
    ),
  ];
}
