import { writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { MaskLayer } from '../../contract/pixel.ts';
import type { Recipe } from '../../contract/recipe.ts';
import { emptyMask, isShape, plainReading } from '../../contract/recipe/mask.ts';
import type { CheckedInput } from '../../contract/runs.ts';
import { splitInput } from '../files/inputs.ts';
import { makeDirectory, publish, type Output } from '../files/publish.ts';
import { bitmapOf } from '../masks/compose.ts';
import { native } from '../native/module.ts';
import { mapInputs } from '../recipe/map-inputs.ts';
import { listFiles } from '../series/list-files.ts';
import { maskOf, type Plane, type Run } from './contents.ts';
import { hashBytes } from './hashing.ts';
import { restoredFolder } from './home.ts';
import { checkInputs, inputWarnings, placeOf } from './input-states.ts';
import type { RunStore } from './store.ts';

export interface Reopened {
  /** It names each input where it now is, or the run's own copy of it. */
  recipe: Recipe;
  inputs: CheckedInput[];
  warnings: string[];
}

const hasRole = ({ roles }: CheckedInput, role: string): boolean => roles.split(',').includes(role);

/** Writes a run's kept files and maps out as files that a recipe can name. */
class Restorer {
  constructor(
    private readonly store: RunStore,
    private readonly found: Run,
  ) {}

  async copyOf(path: string): Promise<string | undefined> {
    const object = this.found.objects.find(({ kind, name }) => kind === 'file' && name === path);
    if (!object) return undefined;
    const bytes = await this.store.objects.read(object.sha256, `run ${this.found.run.id}'s copy of ${path}`);
    // The name may come from a bundle.
    const name =
      basename(path)
        .replace(/^\.|[\p{Cc}:]/gu, '_')
        .slice(-60) || 'file';
    return this.write(object.sha256, name, (file) => writeFile(file, bytes));
  }

  async map(name: string): Promise<string | undefined> {
    const plane = (await this.store.mapsOf(this.found, [name]))[name];
    const object = this.found.objects.find((each) => each.kind === 'float32' && each.name === name);
    return plane && object && this.writePlane(object.sha256, name, plane);
  }

  /** The settings with the stored layer in place of the mask's file. */
  async importedMask(settings: Recipe['mask']): Promise<Recipe['mask']> {
    // What has been grown or inverted once must not be so again, and then only the whole mask will do.
    const isPlain = settings.shapes.every(isShape);
    const plane = bitmapOf({ mask: maskOf(this.found.snapshot), layers: isPlain ? MaskLayer.imported : undefined });
    const file = await this.writePlane(hashBytes(plane), 'mask', plane);
    return isPlain ? { ...settings, file, reading: plainReading } : { ...emptyMask, file };
  }

  private writePlane(sha256: string, name: string, pixels: Plane): Promise<string> {
    const [rows, columns] = this.found.run.shape;
    const dtype = pixels instanceof Float32Array ? 'float32' : 'uint8';
    return this.write(sha256, `${name}-${rows}x${columns}.tif`, (file) => {
      native.writeTiff({ file, dtype, rows, columns, pixels });
    });
  }

  private async write(sha256: string, name: string, write: Output['write']): Promise<string> {
    const path = join(restoredFolder(this.store.home), sha256, name);
    await makeDirectory(dirname(path));
    await publish([{ path, write }], { overwrite: true });
    return path;
  }
}

/** Where each relinked file now is, and each folder whose files all went to one place. */
function movesOf(inputs: CheckedInput[]): Map<string, string> {
  const folders = new Map<string, Set<string>>();
  for (const input of inputs.filter(({ state }) => state !== 'missing')) {
    const from = dirname(input.path);
    folders.set(from, (folders.get(from) ?? new Set<string>()).add(dirname(placeOf(input))));
  }
  return new Map([
    ...[...folders].flatMap(([from, [to = from, ...others]]) => (others.length === 0 ? [[from, to] as const] : [])),
    ...inputs.map((input) => [input.path, placeOf(input)] as const),
  ]);
}

/** A folder may have gained files, and relinked files may sort differently. */
function seriesWarnings({ series }: Recipe, inputs: CheckedInput[]): string[] {
  const frames = inputs.filter((input) => hasRole(input, 'frames'));
  if (frames.length === 0 || frames.some(({ state }) => state === 'missing')) return [];
  const placeInOrder = new Map(frames.map((input, index) => [placeOf(input), index]));
  const listed = [...new Set(listFiles(series.files).map((input) => resolve(splitInput(input).file)))];
  const extra = listed.filter((file) => !placeInOrder.has(file));
  if (extra[0])
    return [`${extra[0]}: is one of ${extra.length} files that have joined the series since the run was saved.`];
  const order = listed.map((file) => placeInOrder.get(file) ?? 0);
  const isReordered = order.some((place, index) => place < (order[index - 1] ?? 0));
  return isReordered ? ['In their new folders, the files of the series come in another order than they did.'] : [];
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
  const saved = found.snapshot.recipe;
  const inputs = await checkInputs(found.snapshot.inputs);
  const lost = inputs.filter(({ state }) => state === 'missing' || (state !== 'unchanged' && changed === 'as saved'));
  const restorer = new Restorer(store, found);
  const places = movesOf(inputs);
  const named = new Set<string>();
  mapInputs(saved, (input) => (named.add(splitInput(input).file), input));

  const copied = new Set<CheckedInput>();
  for (const input of lost.filter(({ path }) => named.has(path))) {
    const copy = await restorer.copyOf(input.path);
    if (copy === undefined) continue;
    places.set(input.path, copy);
    copied.add(input);
  }
  let recipe = mapInputs(saved, (input) => {
    const { file } = splitInput(input);
    return (places.get(file) ?? file) + input.slice(file.length);
  });

  const standIns = [...copied].map(({ path }) => basename(path));
  const uncopied = lost.filter((input) => !copied.has(input));
  for (const role of ['dark', 'flat'] as const) {
    const file = uncopied.some((input) => hasRole(input, role)) ? await restorer.map(role) : undefined;
    if (file === undefined) continue;
    recipe = {
      ...recipe,
      [role]: { ...recipe[role], file, variance: (await restorer.map(`${role}Variance`)) ?? null },
    };
    standIns.push(`the ${role}`);
  }
  const maskFile = saved.mask.file === null ? undefined : splitInput(saved.mask.file).file;
  if (
    uncopied.some(
      (input) =>
        maskFile !== undefined && (input.path === maskFile || (hasRole(input, 'mask') && !named.has(input.path))),
    )
  ) {
    recipe = { ...recipe, mask: await restorer.importedMask(recipe.mask) };
    standIns.push('the mask');
  }

  const notice = standIns.length > 0 ? [`The run's own copy is used for ${standIns.join(', ')}.`] : [];
  return { recipe, inputs, warnings: [...inputWarnings(inputs), ...notice, ...seriesWarnings(recipe, inputs)] };
}
