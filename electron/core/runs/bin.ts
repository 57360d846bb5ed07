import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256Schema, type RunSummary } from '../../model/runs.ts';
import { isShared } from '../base/files/sharing.ts';
import { ifPossible } from '../base/files/if-possible.ts';
import { fiducialHome, keptWorkFolder, releasedSessionFile, restoredFolder } from '../base/home.ts';
import { lookUp } from './queries.ts';
import type { RunStore } from './store.ts';

/** All of them or, if one is not found, none. */
export function setDeleted(store: RunStore, wanted: (number | string)[], isDeleted: boolean): Promise<RunSummary[]> {
  return store.database.write((database) => {
    const ids = new Set(wanted.map((each) => lookUp(database, each, store.file, !isDeleted).id));
    const time = new Date().toISOString();
    return [...ids].map((id) => {
      if (isDeleted) database.prepare('INSERT OR IGNORE INTO bin VALUES (?, ?)').run(id, time);
      else database.prepare('DELETE FROM bin WHERE run_id = ?').run(id);
      return lookUp(database, id, store.file);
    });
  });
}

/** What the windows have open or have kept, their steps of undo included. It may name a run's copies of its inputs. */
function keptWorkAsText(home: string): string[] {
  const folder = keptWorkFolder(home);
  const files = (ifPossible(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
  return [releasedSessionFile(home), ...files].flatMap((file) => ifPossible(() => readFileSync(file, 'utf8')) ?? []);
}

/** Removes the bin's runs for good, and says how many. With `only`, any that came in since the user looked are spared. */
export async function emptyBin(store: RunStore, only?: number[]): Promise<number> {
  if (!store.database.exists) return 0;
  const { count, hashes } = await store.database.write((database) => {
    const inBin = database.prepare<[], number>('SELECT run_id FROM bin').pluck().all();
    const ids = only ? inBin.filter((id) => only.includes(id)) : inBin;
    const objectsOf = database.prepare<[number], string>('SELECT sha256 FROM run_objects WHERE run_id = ?').pluck();
    const hashes = new Set(ids.flatMap((id) => objectsOf.all(id)));
    const remove = database.prepare('DELETE FROM runs WHERE id = ?');
    for (const id of ids) remove.run(id);
    return { count: ids.length, hashes };
  });
  const inUse = [...new Set([store.home, fiducialHome()])].flatMap(keptWorkAsText);
  // Files go only after the rows that name them, so a kill in between leaves no run without its maps.
  await store.database.write((database) => {
    const used = new Set(database.prepare<[], string>('SELECT sha256 FROM run_objects').pluck().all());
    for (const sha256 of hashes) {
      if (used.has(sha256) || !sha256Schema.safeParse(sha256).success) continue;
      store.objects.remove(sha256);
      // The work of other accounts cannot be seen.
      const isNamed = isShared(store.home) || inUse.some((text) => text.includes(`/${sha256}/`));
      if (!isNamed) rmSync(join(restoredFolder(store.home), sha256), { recursive: true, force: true });
    }
  });
  return count;
}
