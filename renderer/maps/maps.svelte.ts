import type { Report } from '../../electron/contract/map-results.ts';
import type { Recipe } from '../../electron/contract/recipe.ts';
import type { Derivation, Deriving } from '../../electron/contract/recipe/maps.ts';
import { editUsing, mapUses, withResult, type MapUse } from '../../electron/contract/use-maps.ts';
import { api } from '../bridge/api.ts';
import { display, type ShownMap } from '../viewer/display.svelte.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { titleOf, unitOf } from './names.ts';

export interface Result {
  file: string;
  report: Report;
}

const labels: Record<Derivation, string> = {
  maps: 'Making the maps',
  statistics: 'Taking the statistics',
  darkCurrent: 'Fitting the dark current',
  transfer: 'Measuring the photon transfer',
  pedestals: 'Making the pedestals',
};

/** The results that each setting goes into, and so makes stale. */
const dependents: Partial<Record<keyof Deriving, Derivation[]>> = {
  darks: ['maps', 'transfer'],
  flats: ['maps'],
  removeShape: ['maps'],
  statistics: ['statistics'],
  darkCurrent: ['darkCurrent'],
  transfer: ['transfer'],
  pedestals: ['pedestals'],
};

export const sharing = $state({ usesEveryDevice: false });

export function chosenDevices(): string[] {
  const others = compute.list?.devices.filter(({ id, kind }) => kind === 'gpu' || id === 'cpu') ?? [];
  return [
    compute.device,
    ...others.map(({ id }) => id).filter((id) => sharing.usesEveryDevice && id !== compute.device),
  ];
}

export const defectsFile = ({ maps: { results } }: Recipe): string | null => results.maps ?? results.pedestals;

export function setDeriving<Key extends keyof Deriving>(key: Key, value: Deriving[Key], control?: string): void {
  const maps = workspace.work?.recipe.maps;
  if (!maps) return;
  const stale = Object.fromEntries((dependents[key] ?? []).map((kind) => [kind, null]));
  workspace.edit({ maps: { ...maps, [key]: value, results: { ...maps.results, ...stale } } }, control);
}

export function pictureOf({ file, report }: Result, name: string): ShownMap {
  const source = { kind: 'computed', name: 'derived', settings: { file, name } } as const;
  return { title: titleOf(name), unit: unitOf(report.maps[name]?.unit), source };
}

export async function derive(kind: Derivation): Promise<void> {
  const recipe = workspace.work?.recipe;
  const result = recipe && (await jobs.run(labels[kind], 'deriveMaps', { kind, recipe, devices: chosenDevices() }));
  if (!result || !workspace.work) return;
  // What the maps were made from goes with them, even if it was edited meanwhile.
  const { maps } = workspace.work.recipe;
  const sources = Object.entries(dependents).filter(([, kinds]) => kinds.includes(kind));
  const used = Object.fromEntries(sources.map(([key]) => [key, recipe.maps[key as keyof Deriving]]));
  workspace.edit(withResult({ ...recipe, maps: { ...maps, ...used } }, kind, result.file));
  if (workspace.step === 'Maps') display.showMap(pictureOf(result, Object.keys(result.report.maps)[0] ?? ''));
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const hasThresholds = ({ report }: Result, { maps }: Recipe): boolean =>
  !report.defects || isSame(report.defects.thresholds, maps.thresholds);

function isApplied(use: MapUse, recipe: Recipe, { file, report }: Result): boolean {
  const edit = editUsing(use, recipe, file, report);
  return edit !== undefined && Object.entries(edit).every(([key, value]) => isSame(recipe[key as keyof Recipe], value));
}

export const isInUse = (use: MapUse, recipe: Recipe, result: Result): boolean =>
  isApplied(use, recipe, result) && (use !== 'defects' || hasThresholds(result, recipe));

async function withCurrentThresholds(result: Result, recipe: Recipe): Promise<Result> {
  return hasThresholds(result, recipe) ? result : api.applyThresholds({ file: result.file, recipe });
}

export function useResult(uses: MapUse[], result: Result): Promise<void> {
  return notices.attempt('Using the maps', async () => {
    const before = workspace.work?.recipe;
    if (!before) return;
    const { file, report } = uses.includes('defects') ? await withCurrentThresholds(result, before) : result;
    // What was in use follows to the new file.
    const all = mapUses.filter((use) => uses.includes(use) || isApplied(use, before, result));
    await workspace.editIfUsable((recipe) =>
      all.reduce((edited, use) => ({ ...edited, ...editUsing(use, edited, file, report) }), {
        ...recipe,
        ...withResult(recipe, report.kind, file),
      }),
    );
    display.showCorrections();
  });
}

export function saveResult(result: Result, recipe: Recipe): Promise<void> {
  return notices.attempt('Saving the maps', async () => {
    const path = await api.saveMaps((await withCurrentThresholds(result, recipe)).file);
    if (path !== null) notices.add('done', `Saved ${path}.`);
  });
}
