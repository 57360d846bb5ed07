// What a long job has finished so far. It lies in a hidden folder beside the output, with the files that it speaks of.
import { existsSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { journalName, keptFolders, targetOf, type KeptFolder } from './partial-files.ts';
import { ifPossible } from './if-possible.ts';

/** Digests of all that decides a job's output. */
export interface Identity {
  settings: string;
  inputs: string;
}

export interface Heading extends Identity {
  out: string;
  frames: number;
  beganMs: number;
  /** What it takes to ask for the job again. */
  request: unknown;
}

/** One finished part. */
export interface Entry {
  /** These two count the earlier parts too. */
  units: number;
  frames: number;
  /** The length of each file that the part wrote. */
  files: Record<string, number>;
  /** Its files hold all that those of the earlier parts did. */
  supersedes?: boolean;
  note: unknown;
}

export interface Journal extends KeptFolder {
  heading: Heading;
  entries: Entry[];
  /** Where the last whole record ends. */
  bytes: number;
}

const prefixBytes = 8;

/** A value with its length and its checksum before it. */
export function recordOf(value: unknown): Buffer {
  const [prefix, body] = [Buffer.alloc(prefixBytes), serialize(value)];
  prefix.writeUInt32LE(body.length, 0);
  prefix.writeUInt32LE(crc32(body), 4);
  return Buffer.concat([prefix, body]);
}

/** The records up to the first that is torn, or that this runtime cannot read. None if there is no such file. */
export function readRecords(file: string): { records: unknown[]; bytes: number } {
  const content = ifPossible(() => readFileSync(file)) ?? Buffer.alloc(0);
  const records: unknown[] = [];
  let bytes = 0;
  while (bytes + prefixBytes < content.length) {
    const body = content.subarray(bytes + prefixBytes, bytes + prefixBytes + content.readUInt32LE(bytes));
    if (crc32(body) !== content.readUInt32LE(bytes + 4)) break;
    try {
      records.push(deserialize(body));
    } catch {
      break;
    }
    bytes += prefixBytes + body.length;
  }
  return { records, bytes };
}

/** Those of the jobs that wrote to `out`, the furthest first. */
export function journalsOf(out: string): Journal[] {
  const target = targetOf(out);
  const journals = keptFolders(target).flatMap((kept): Journal | [] => {
    const { records, bytes } = readRecords(join(kept.folder, journalName));
    const [heading, ...entries] = records as [Heading?, ...Entry[]];
    return heading?.out === target && entries.length > 0 ? { ...kept, heading, entries, bytes } : [];
  });
  return journals.sort((a, b) => framesDoneIn(b) - framesDoneIn(a));
}

export const framesDoneIn = ({ entries }: Pick<Journal, 'entries'>): number => entries.at(-1)?.frames ?? 0;

export function hasItsFiles({ folder, entries }: Journal): boolean {
  const needed = entries.at(-1)?.supersedes ? entries.slice(-1) : entries;
  const lengths = new Map(needed.flatMap(({ files }) => Object.entries(files)));
  return [...lengths].every(([name, bytes]) => (ifPossible(() => statSync(join(folder, name)).size) ?? -1) >= bytes);
}

export function discard({ folder }: Pick<Journal, 'folder'>): void {
  ifPossible(() => {
    // Without its journal, what a kill leaves of the folder is litter like any other.
    rmSync(join(folder, journalName), { force: true });
    rmSync(folder, { recursive: true, force: true });
  });
}

export const dropTornEnd = (folder: string, bytes: number): void => truncateSync(join(folder, journalName), bytes);

async function flush(path: string, appended?: Buffer): Promise<void> {
  const handle = await open(path, appended ? 'a' : 'r');
  try {
    if (appended) await handle.appendFile(appended);
    await handle.datasync();
  } finally {
    await handle.close();
  }
}

/** The files reach the disk before the entry does, so that not even a power cut makes it claim too much. */
export async function addEntry(folder: string, heading: Heading, entry: Entry): Promise<void> {
  for (const name of Object.keys(entry.files)) await flush(join(folder, name));
  const file = join(folder, journalName);
  await flush(file, Buffer.concat((existsSync(file) ? [entry] : [heading, entry]).map(recordOf)));
}
