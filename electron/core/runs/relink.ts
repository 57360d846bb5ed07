import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { isWhole, type CheckedInput } from '../../model/runs.ts';
import { hashInput, statFile } from '../base/files/hashing.ts';
import { describeSystemError } from '../base/files/system-errors.ts';
import { checkInputs, placeOf } from './input-states.ts';
import type { RunStore } from './store.ts';

export interface Relinked {
  relinked: { from: string; to: string }[];
  notFound: string[];
}

/** Nearest first. Links to folders are not followed, since they may form a loop. */
async function* filesUnder(start: string): AsyncGenerator<string> {
  const stats = await stat(start).catch((error: unknown) => {
    throw describeSystemError(error, 'unreadable-file', start, 'cannot be read');
  });
  const folders = stats.isDirectory() ? [start] : [];
  if (folders.length === 0) yield start;
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else yield join(folder, entry.name);
    }
  }
}

/** Looks in a folder for a run's missing and changed inputs. A file is accepted only if its content is the same. */
export async function relink(
  store: RunStore,
  wanted: number | string,
  place: string,
  signal?: AbortSignal,
): Promise<Relinked> {
  const { run, snapshot } = await store.find(wanted);
  const lost = (await checkInputs(snapshot.inputs)).filter((input) => !isWhole(input));
  // The names of a series' files give its order, and a master finds its data files by theirs.
  const filesFor = new Map<string, number>();
  for (const { roles } of snapshot.inputs) filesFor.set(roles, (filesFor.get(roles) ?? 0) + 1);
  const renamable = lost.filter(
    ({ roles, sha256 }) => sha256 !== null && (roles === 'other' || filesFor.get(roles) === 1),
  );
  const byName = new Map<string, CheckedInput[]>();
  for (const input of lost) byName.set(basename(input.path), [...(byName.get(basename(input.path)) ?? []), input]);

  const found = new Map<CheckedInput, string>();
  for await (const path of filesUnder(resolve(place))) {
    signal?.throwIfAborted();
    if (found.size === lost.length) break;
    const candidates = [...(byName.get(basename(path)) ?? []), ...renamable].filter((input) => !found.has(input));
    const stats = candidates.length > 0 ? await statFile(path) : undefined;
    if (!stats) continue;
    for (const input of candidates) {
      if (stats.size !== input.size) continue;
      // Without a hash there are only the name, the size and the time, which a copy may round to seconds.
      const isSame =
        input.sha256 === null
          ? Math.abs(stats.mtimeMs - input.modifiedMs) < 1000
          : (await hashInput(path, stats, signal)) === input.sha256;
      if (!isSame) continue;
      found.set(input, path);
      break;
    }
  }

  if (found.size > 0) {
    await store.database.write((database) => {
      // Other runs that lost the very same file get it back too.
      const update = database.prepare(
        `UPDATE run_inputs SET moved_to = nullif(@to, path)
         WHERE path = @path AND (run_id = @id OR (sha256 = @sha256 AND moved_to IS @movedTo))`,
      );
      for (const [input, to] of found) update.run({ ...input, to, id: run.id });
    });
  }
  return {
    relinked: [...found].map(([input, to]) => ({ from: placeOf(input), to })),
    notFound: lost.filter((input) => !found.has(input)).map(placeOf),
  };
}
