import { basename, dirname, resolve } from 'node:path';
import { wholeFile, type Input } from '../../model/input.ts';
import { inputGroups, inputsIn } from '../../model/map-inputs.ts';
import { noticesOf, warning, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { basisOf, recipeParts } from '../../model/results/basis.ts';
import type { Result, Stamp } from '../../model/results/result.ts';
import { withFilesMoved, type Work } from '../../model/results/work.ts';
import { withdrawalNotice, type CheckedInput } from '../../model/runs.ts';
import { isSame } from '../../model/same.ts';
import { restoredFolder } from '../base/home.ts';
import { withResponse } from '../frames/maps-file.ts';
import { listFiles } from '../frames/series/list-files.ts';
import { checkStamps, filesAt, stampOf, withOwnStamp } from '../frames/stamps.ts';
import type { Run } from './contents.ts';
import { checkInputs, hasRole, inputNotices, placeOf } from './input-states.ts';
import { Restorer } from './restorer.ts';
import type { RunStore } from './store.ts';

/** Its recipe names each input where it now is, or the run's own copy of it. */
export interface Reopened extends Work {
  inputs: CheckedInput[];
  notices: Notice[];
}

/** Where each relinked file now is, and each folder whose files all went to one place. */
function movesOf(inputs: CheckedInput[]): Map<string, string> {
  const folders = new Map<string, Set<string>>();
  for (const input of inputs.filter(({ state }) => state !== 'missing' && state !== 'kept')) {
    const from = dirname(input.path);
    folders.set(from, (folders.get(from) ?? new Set<string>()).add(dirname(placeOf(input))));
  }
  return new Map([
    ...[...folders].flatMap(([from, [to = from, ...others]]) => (others.length === 0 ? [[from, to] as const] : [])),
    ...inputs.map((input) => [input.path, placeOf(input)] as const),
  ]);
}

/** A folder may have gained files, and relinked files may sort differently. */
function seriesNotices({ series }: Recipe, inputs: CheckedInput[]): Notice[] {
  const frames = inputs.filter((input) => hasRole(input, 'frames'));
  if (frames.length === 0 || frames.some(({ state }) => state === 'missing')) return [];
  const placeInOrder = new Map(frames.map((input, index) => [placeOf(input), index]));
  const listed = [...new Set(listFiles(series.files).map((input) => resolve(input.file)))];
  const extra = listed.filter((file) => !placeInOrder.has(file));
  if (extra[0])
    return [
      warning('input-changed', `is one of ${extra.length} files that have joined the series since the run was saved.`, {
        file: extra[0],
      }),
    ];
  const order = listed.map((file) => placeInOrder.get(file) ?? 0);
  const isReordered = order.some((place, index) => place < (order[index - 1] ?? 0));
  return isReordered
    ? [warning('input-changed', 'In their new folders, the files of the series come in another order than they did.')]
    : [];
}

/** A result that read what the recipe did reads the same stand-ins. */
function withStandIns(result: Result, before: Recipe, after: Recipe): Result {
  const [old, now] = [basisOf(result.job, before), basisOf(result.job, after)];
  const parts = recipeParts.map((part) => [
    part,
    isSame(result.basis[part], old[part]) ? now[part] : result.basis[part],
  ]);
  return { ...result, basis: Object.fromEntries(parts) as Recipe };
}

/** What the run's record of its inputs says of the files that a result's basis names at one key. */
type Judge = (group: Input[], files: string[]) => 'as saved' | 'changed' | 'unknown';

function judgeBy(inputs: CheckedInput[], places: Map<string, string>, home: string): Judge {
  const stateAt = new Map(inputs.map((input) => [placeOf(input), input.state]));
  const foldersOfMissing = inputs
    .filter((input) => input.state === 'missing' && (hasRole(input, 'frames') || hasRole(input, 'source')))
    .map((input) => dirname(placeOf(input)));
  const diminished = new Set(foldersOfMissing.map((folder) => places.get(folder) ?? folder));
  return (group, files) => {
    const states = files.map((file) => (file.startsWith(restoredFolder(home)) ? 'unchanged' : stateAt.get(file)));
    if (states.includes('changed') || states.includes('touched')) return 'changed';
    // What is left of a folder is unchanged file by file, and yet another series.
    if (states.includes('unchanged') && group.some(({ file }) => diminished.has(file))) return 'changed';
    return states.every((state) => state === 'unchanged') ? 'as saved' : 'unknown';
  };
}

/** The run's hashes vouch for files that were moved or restored, and so have other names or times than their stamps. */
async function restamped(result: Result, judge: Judge): Promise<Result> {
  const inputs: Stamp[] = [];
  for (const [key, group] of inputGroups(result.basis)) {
    const files = filesAt(key, group);
    const verdict = judge(group, files);
    const earlier = result.inputs.find((stamp) => stamp.key === key);
    const unmatched = verdict === 'changed' ? { key, listing: '', content: null } : undefined;
    const stamp = !earlier?.isChanged && verdict === 'as saved' ? await stampOf(key, files) : (earlier ?? unmatched);
    if (stamp) inputs.push(stamp);
  }
  const { maps } = result;
  const isSound = maps?.stamp && !maps.stamp.isChanged && judge([wholeFile(maps.file)], [maps.file]) === 'as saved';
  return {
    ...result,
    inputs: await checkStamps(result.basis, inputs),
    ...(isSound && { maps: await withOwnStamp(maps) }),
  };
}

/**
 * The run's own copies stand in for inputs that are missing. They also stand in for those that have changed,
 * so that the run opens as it was saved, unless `changed` asks for the files as they are now.
 */
export async function reopen(
  store: RunStore,
  found: Run,
  changed: 'as saved' | 'as now' = 'as saved',
): Promise<Reopened> {
  const { recipe: saved, results } = found.snapshot;
  const inputs = await checkInputs(found.snapshot.inputs);
  const lost = inputs.filter(
    ({ state }) => state === 'missing' || state === 'kept' || (state !== 'unchanged' && changed === 'as saved'),
  );
  const restorer = new Restorer(store, found);
  const places = movesOf(inputs);
  const named = new Set<string>();
  withFilesMoved({ recipe: saved, results }, (file) => (named.add(file), file));

  const copied = new Set<CheckedInput>();
  // A file that stands for those of all the panels is of no use without the others beside it.
  for (const { input } of inputsIn(saved)) if ((input.read?.panels ?? 1) > 1) named.delete(input.file);
  for (const input of lost.filter(({ path }) => named.has(path))) {
    const copy = await restorer.copyOf(input.path);
    if (copy === undefined) continue;
    places.set(input.path, copy);
    copied.add(input);
  }
  const moved = withFilesMoved({ recipe: saved, results }, (file) => places.get(file) ?? file);
  let { recipe } = moved;
  const standIns = [...copied].flatMap(({ path, state }) => (state === 'kept' ? [] : basename(path)));
  const uncopied = lost.filter((input) => !copied.has(input));
  for (const role of ['dark', 'flat'] as const) {
    const file = uncopied.some((input) => hasRole(input, role)) ? await restorer.map(role) : undefined;
    if (file === undefined) continue;
    const variance = await restorer.map(`${role}Variance`);
    recipe = {
      ...recipe,
      [role]: { ...recipe[role], file: { file }, variance: variance === undefined ? null : { file: variance } },
    };
    standIns.push(`the ${role}`);
  }
  const maskFile = saved.mask.file === null ? undefined : saved.mask.file.file;
  if (
    uncopied.some(
      (input) =>
        maskFile !== undefined && (input.path === maskFile || (hasRole(input, 'mask') && !named.has(input.path))),
    )
  ) {
    recipe = { ...recipe, mask: await restorer.importedMask(recipe.mask) };
    standIns.push('the mask');
  }

  const notice =
    standIns.length > 0 ? [warning('copy-used', `The run's own copy is used for ${standIns.join(', ')}.`)] : [];
  const judge = judgeBy(inputs, places, store.home);
  const followed: Result[] = [];
  for (const result of moved.results)
    followed.push(await restamped(withResponse(withStandIns(result, moved.recipe, recipe)), judge));
  return {
    recipe,
    results: followed,
    inputs,
    notices: noticesOf(withdrawalNotice(found.run), inputNotices(inputs), notice, seriesNotices(recipe, inputs)),
  };
}
