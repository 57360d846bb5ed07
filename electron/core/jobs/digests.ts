// Digests are of numbers, not of files, whose recipe and paths may differ while the result is the same.
import { createHash } from 'node:crypto';
import type { Result } from '../../model/results/result.ts';
import { bytesOf, hashArray, hashBytes } from '../base/files/hashing.ts';
import type { Control } from '../base/native/run-native.ts';
import { frameBytes } from '../frames/formats/format.ts';
import { openDataset, readStored } from '../frames/read-planes.ts';

const bytesAtOnce = 64 << 20;

export function digestArrays(arrays: Record<string, ArrayBufferView | undefined>): Result['outputs'] {
  return Object.fromEntries(
    Object.entries(arrays).flatMap(([name, array]) => (array ? [[name, hashArray(array)]] : [])),
  );
}

export const digestValue = (value: unknown): string => hashBytes(JSON.stringify(value));

/** Of datasets in `/entry/data` of a file that a job has just written. They are read a few frames at a time. */
export async function digestDatasets(file: string, names: string[], { signal }: Control): Promise<Result['outputs']> {
  const digests: Result['outputs'] = {};
  for (const name of names) {
    const stack = openDataset(file, `/entry/data/${name}`);
    const step = Math.ceil(bytesAtOnce / frameBytes(stack));
    const hash = createHash('sha256');
    for (let start = 0; start < stack.frames; start += step) {
      signal?.throwIfAborted();
      hash.update(bytesOf(await readStored(stack, start, Math.min(start + step, stack.frames))));
    }
    digests[name] = hash.digest('hex');
  }
  return digests;
}
