import { basename, dirname, relative, resolve } from 'node:path';
import { inputGroups } from '../../model/map-inputs.ts';
import { isSameStamp, type Stamp } from '../../model/results/result.ts';
import { withFilesMoved, type Work } from '../../model/results/work.ts';
import { existsSync } from '../base/files/on-disk.ts';
import { filesAt, stampOf } from './stamps.ts';

/**
 * A chosen file that has the name of a lost one shows where the others went: they lie to it as they did before.
 * `seen` is the last look at the recipe's inputs. A namesake with other content than was seen is not taken.
 */
export async function findMoved(
  work: Work,
  chosen: string[],
  seen: Stamp[],
): Promise<{ moves: [from: string, to: string][]; missing: string[] }> {
  const named = new Set<string>();
  withFilesMoved(work, (file) => (named.add(file), file));
  const lost = [...named].filter((file) => !existsSync(file));
  const chosenByName = new Map(chosen.map((file) => [basename(file), file]));
  const shifts = new Map<string, [string, string]>();
  for (const file of lost) {
    const twin = chosenByName.get(basename(file));
    if (twin !== undefined) shifts.set(`${dirname(file)}\n${dirname(twin)}`, [dirname(file), dirname(twin)]);
  }
  const moves = new Map<string, string>();
  for (const file of lost) {
    const place = [...shifts.values()].map(([from, to]) => resolve(to, relative(from, file))).find(existsSync);
    if (place !== undefined) moves.set(file, place);
  }

  const records = [{ basis: work.recipe, inputs: seen }, ...work.results];
  const judged = new Set<string>();
  for (const { basis, inputs: stamps } of records) {
    for (const [key, inputs] of inputGroups(basis)) {
      const then = stamps.find((stamp) => stamp.key === key);
      const files = inputs.map(({ file }) => file);
      if (!then || !files.some((file) => moves.has(file) && !judged.has(file))) continue;
      const there = inputs.map((input) => ({ ...input, file: moves.get(input.file) ?? input.file }));
      const now = await stampOf(key, filesAt(key, there));
      for (const file of files) {
        if (now && isSameStamp(now, then)) judged.add(file);
        else moves.delete(file);
      }
    }
  }
  return { moves: [...moves], missing: lost.filter((file) => !moves.has(file)) };
}
