import { createHash, type Hash } from 'node:crypto';
import { createReadStream, type Stats } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import type { RunInput, StoredInput } from '../../../model/runs.ts';
import { onDisk, statSync } from './on-disk.ts';

/** So many bytes are hashed while the user waits. */
export const promptBytes = 256 << 20;
const chunkBytes = 1 << 20;
const mostRemembered = 100_000;

export const hashBytes = (bytes: Uint8Array | string): string => createHash('sha256').update(bytes).digest('hex');

export async function hashFile(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(onDisk(path), { signal, highWaterMark: chunkBytes }))
    hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** Undefined for anything but a plain file: a pipe or a device would be read for ever. */
export async function statFile(path: string): Promise<Stats | undefined> {
  const stats = await stat(onDisk(path)).catch(() => undefined);
  return stats?.isFile() ? stats : undefined;
}

export function statFileSync(path: string): Stats | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

/** Unlike the modification time, the change time cannot be set back. */
const versionOf = ({ dev, ino, size, ctimeMs }: Stats): string => [dev, ino, size, ctimeMs].join();
const remembered = new Map<string, string>();
/** A file's times are coarse, so a second change may share those of a fresh one. */
const settledAfterMs = 3000;

export const knownHash = (stats: Stats): string | undefined => remembered.get(versionOf(stats));

/** Undefined if the file cannot be read, or changes meanwhile. */
export async function hashInput(path: string, stats: Stats, signal?: AbortSignal): Promise<string | undefined> {
  const isSettled = Date.now() - stats.ctimeMs > settledAfterMs;
  const hash =
    knownHash(stats) ??
    (await (stats.size < chunkBytes ? readFile(onDisk(path)).then(hashBytes) : hashFile(path, signal)).catch(
      () => undefined,
    ));
  const after = await statFile(path);
  if (hash === undefined || !after || versionOf(after) !== versionOf(stats)) return undefined;
  if (remembered.size > mostRemembered) remembered.clear();
  if (isSettled) remembered.set(versionOf(stats), hash);
  return hash;
}

/** The hash of a file that still has the size and time with which it was recorded. */
export async function hashAsRecorded(input: RunInput, signal?: AbortSignal): Promise<string | undefined> {
  const stats = await statFile(input.path);
  const isSame = stats?.size === input.size && stats.mtimeMs === input.modifiedMs;
  return isSame ? hashInput(input.path, stats, signal) : undefined;
}

/** Those that fit into so many bytes: maps and other settings before frames, and small before large. */
export function withinBudget<Input extends StoredInput>(inputs: Input[], bytes: number): Set<Input> {
  const isFrames = ({ roles }: Input): number => Number(/^(frames|source)$/.test(roles));
  const chosen = new Set<Input>();
  let left = bytes;
  for (const input of [...inputs].sort((a, b) => isFrames(a) - isFrames(b) || a.size - b.size)) {
    // Opening a file takes as long as reading some of it.
    const cost = input.size + (256 << 10);
    if (cost > left) continue;
    left -= cost;
    chosen.add(input);
  }
  return chosen;
}

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** A hash takes less than 2 GiB at a time. */
export function addToHash(hash: Hash, array: ArrayBufferView): Hash {
  const [bytes, step] = [bytesOf(array), 1 << 30];
  for (let start = 0; start < bytes.length; start += step) hash.update(bytes.subarray(start, start + step));
  return hash;
}

const arrayHashes = new WeakMap<ArrayBufferView, string>();

/** For an array that is no longer written to. */
export function hashArray(array: ArrayBufferView): string {
  const hash = arrayHashes.get(array) ?? addToHash(createHash('sha256'), array).digest('hex');
  arrayHashes.set(array, hash);
  return hash;
}
