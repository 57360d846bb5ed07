import { readFileSync, statSync } from '../../../base/files/on-disk.ts';
import type { FileBytes } from '../file-bytes.ts';

/** The signature lies at 0 or, after a user block, at 512 times a power of two. */
export function superblockOf(bytes: FileBytes): Buffer | undefined {
  for (let offset = 0; ; offset = Math.max(512, offset * 2)) {
    // Looking further into an archive would mean unpacking all of it.
    const block = bytes.isPacked ? bytes.start.subarray(offset, offset + 12) : bytes.at(offset, 12);
    if (block.length < 8) return undefined;
    if (block.toString('hex', 0, 8) === '894844460d0a1a0a') return block;
  }
}

/** The file that was last found free. Until it changes, a writer has done nothing to it. */
let lastFree = '';

/** Trying for the lock ourselves could make the writer fail, so this reads the kernel's list of locks, which is slow. */
function isLockedForWriting(file: string): boolean {
  try {
    const { dev, ino, size, mtimeMs, mtimeNs } = statSync(file, { bigint: true });
    const state = [dev, ino, size, mtimeNs].join();
    if (state === lastFree || Date.now() - Number(mtimeMs) > 3_600_000) return false;
    const isLocked = new RegExp(`WRITE +\\S+ +\\w+:\\w+:${ino} `).test(readFileSync('/proc/locks', 'latin1'));
    if (!isLocked) lastFree = state;
    return isLocked;
  } catch {
    return false;
  }
}

/** Newer files carry a mark while they are open for writing. A writer that crashed leaves it there. */
export function isBeingWritten(bytes: FileBytes): boolean {
  const block = superblockOf(bytes);
  return ((block?.[8] ?? 0) >= 3 && ((block?.[11] ?? 0) & 1) === 1) || isLockedForWriting(bytes.file);
}
