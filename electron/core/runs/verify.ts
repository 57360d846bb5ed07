import { toFailure } from '../../model/errors.ts';
import type { Notice } from '../../model/notice.ts';
import { checkLabel } from './amendments.ts';
import { maskOf } from './contents.ts';
import { lockingNotices } from './disk.ts';
import type { RunStore } from './store.ts';

export interface Verification {
  /** How many were checked, the bin's included. */
  runs: number;
  objects: number;
  problems: string[];
  notices: Notice[];
}

interface Options {
  /** All of them unless given. */
  ids?: number[];
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** Checks the database's structure, each run's seal, recipe and mask, and each stored map against its hash. */
export async function verifyStore(store: RunStore, options: Options = {}): Promise<Verification> {
  const { structure, all } = await store.database.read((database) => {
    const lines = (query: string): string[] => database.prepare<[], string>(query).pluck().all();
    return {
      structure: [
        ...lines('PRAGMA integrity_check(20)').filter((line) => line !== 'ok'),
        ...lines('SELECT DISTINCT "table" FROM pragma_foreign_key_check').map((table) => `${table} names a lost run`),
      ],
      all: database.prepare<[], number>('SELECT id FROM runs ORDER BY id').pluck().all(),
    };
  });
  const problems = structure.map((line) => `${store.file}: is damaged (${line}).`);
  const ids = options.ids ?? all;
  const faults = new Map<string, string | undefined>();
  for (const [done, id] of ids.entries()) {
    options.signal?.throwIfAborted();
    options.onProgress?.(done, ids.length);
    try {
      const { run, snapshot, objects } = await store.find(id);
      for (const { sha256, kind, name } of objects) {
        if (!faults.has(sha256)) faults.set(sha256, await store.objects.faultOf(sha256));
        const fault = faults.get(sha256);
        const what = `the ${kind === 'file' ? 'copy of' : kind === 'preview' ? 'picture' : 'map'} "${name}"`;
        if (fault) problems.push(`${store.objects.pathOf(sha256)}: ${what} of run ${id} is ${fault}.`);
      }
      maskOf(snapshot, store.nameOf(run));
      await checkLabel(store, id);
    } catch (error) {
      const { code, message } = toFailure(error);
      if (code === 'fault') throw error;
      // The bin may have been emptied meanwhile.
      if (code !== 'no-such-run') problems.push(message);
    }
    await new Promise(setImmediate);
  }
  options.onProgress?.(ids.length, ids.length);
  return { runs: ids.length, objects: faults.size, problems, notices: lockingNotices(store.home) };
}
