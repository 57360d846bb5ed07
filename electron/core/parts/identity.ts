// Whether parts that were made at another time, or by another process, belong to this job.
import { createHash, randomUUID } from 'node:crypto';
import { hashBytes, statFileSync } from '../base/files/hashing.ts';
import type { Identity } from '../base/files/journal.ts';
import { appVersion } from '../base/version.ts';
import type { Prepared } from '../correct/prepared.ts';

function withKeysInOrder(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export const digestOfSettings = (value: unknown): string => hashBytes(JSON.stringify(value ?? null, withKeysInOrder));

/** Of a longer series, so many files are looked at, evenly spread. */
const mostStamped = 2048;

/** Of their sizes and times, which do not change with where a node mounts them. */
export function stampOfFiles(files: string[]): string {
  const step = Math.ceil(files.length / mostStamped);
  const stats = files.filter((_, at) => at % step === 0 || at === files.length - 1).map(statFileSync);
  return digestOfSettings(stats.map((each) => [each?.size, each?.mtimeMs])).slice(0, 24);
}

/**
 * A file's change time cannot be set back. One that has changed since the job `began` may have been read either way,
 * so it is named as `unsettled`, and the identity then equals no other. Devices have no part: all give the same bits.
 */
export function identityOf(
  job: { job: string; params: object },
  { recipe, notices, files }: Prepared,
  began: number,
): Identity & { unsettled?: string } {
  const hash = createHash('sha256');
  let unsettled: string | undefined;
  for (const file of files) {
    const { size, mtimeMs, ctimeMs = 0 } = statFileSync(file) ?? {};
    if (ctimeMs > began) unsettled = file;
    hash.update(JSON.stringify([file, size, mtimeMs, ctimeMs]));
  }
  return {
    settings: digestOfSettings([appVersion, job.job, job.params, recipe, notices]),
    inputs: unsettled === undefined ? hash.digest('hex') : randomUUID(),
    unsettled,
  };
}
