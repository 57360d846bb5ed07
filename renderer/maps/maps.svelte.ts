import { toFailure } from '../../electron/model/errors.ts';
import type { MapJob } from '../../electron/model/jobs.ts';
import type { MapSettings } from '../../electron/model/recipe/maps.ts';
import type { MadeMaps, MapsResult, MapUse } from '../../electron/model/results/result.ts';
import { workAfter } from '../../electron/model/results/use-fit.ts';
import { editNotUsing, editUsing } from '../../electron/model/results/use-maps.ts';
import { mapsOf, withResult, type Work } from '../../electron/model/results/work.ts';
import type { MapsReport } from '../../electron/model/summaries/maps.ts';
import { api } from '../bridge/api.ts';
import { runForResult } from '../results/run-job.ts';
import { display, type ShownMap } from '../viewer/display.svelte.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { applyDefectLimits } from './defect-limits.svelte.ts';
import { titleOf, unitOf } from './names.ts';

const labels: Record<MapJob, string> = {
  maps: 'Making the maps',
  reduce: 'Taking the statistics',
  'dark-current': 'Fitting the dark current',
  transfer: 'Measuring the photon transfer',
  pedestals: 'Making the pedestals',
};

export const sharing = $state({ usesEveryDevice: false });

export function chosenDevices(): string[] {
  const others = compute.list?.devices.filter(({ id, kind }) => kind === 'gpu' || id === 'cpu') ?? [];
  return [
    compute.device,
    ...others.map(({ id }) => id).filter((id) => sharing.usesEveryDevice && id !== compute.device),
  ];
}

export const resultWithDefects = (work: Pick<Work, 'results'>): MapsResult | undefined =>
  mapsOf(work, 'maps') ?? mapsOf(work, 'pedestals');

export function setMapSetting<Key extends keyof MapSettings>(
  key: Key,
  value: MapSettings[Key],
  control?: string,
): void {
  const maps = workspace.work?.recipe.maps;
  if (maps) workspace.edit({ maps: { ...maps, [key]: value } }, control);
}

export function pictureOf(file: string, report: MapsReport, name: string): ShownMap {
  const source = { kind: 'computed', name: 'derived', settings: { file, name } } as const;
  return { title: titleOf(name), unit: unitOf(report.maps[name]?.unit), source, madeAs: file };
}

/** New maps are put to use at once, if they fit the frames. */
export async function derive(job: MapJob): Promise<void> {
  const { work } = workspace;
  const answer = work && (await runForResult(labels[job], 'deriveMaps', { job, work, devices: chosenDevices() }));
  if (!answer || !workspace.work) return;
  const { result, report } = answer;
  const unusable = await api.checkRecipe(workAfter(workspace.work, result).recipe).then(() => undefined, toFailure);
  workspace.change((now) => (unusable ? withResult(now, result) : workAfter(now, result)));
  if (unusable && result.maps?.uses.length) notices.add('warning', `The new maps are not in use. ${unusable.message}`);
  if (workspace.step === 'Maps' && result.maps) {
    display.showMap(pictureOf(result.maps.file, report, Object.keys(report.maps)[0] ?? ''));
  }
}

export function setInUse(use: MapUse, maps: MadeMaps, isOn: boolean): Promise<void> {
  return notices.attempt('Using the maps', async () => {
    if (isOn) await workspace.editIfUsable((recipe) => editUsing(use, recipe, maps));
    else if (workspace.work) workspace.edit(editNotUsing(use, workspace.work.recipe));
    display.showCorrections();
  });
}

export function saveMaps(job: MapJob): Promise<void> {
  return notices.attempt('Saving the maps', async () => {
    await applyDefectLimits();
    const saved = workspace.work && (await api.saveMaps({ work: workspace.work, job }));
    if (!saved) return;
    notices.add('done', `Saved ${saved.file}.`);
    notices.tell(saved.notices);
  });
}
