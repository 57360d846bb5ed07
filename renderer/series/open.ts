import type { Input } from '../../electron/model/input.ts';
import { newRecipe, type Recipe } from '../../electron/model/recipe.ts';
import { withoutGeometry } from '../../electron/model/results/basis.ts';
import { onOtherSeries, workOf, type Work } from '../../electron/model/results/work.ts';
import { isSame } from '../../electron/model/same.ts';
import type { SeriesSummary } from '../../electron/model/series.ts';
import { api } from '../bridge/api.ts';
import { chooseInput, chooseInputs, useInputs } from '../workspace/choose-input.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { settled } from '../workspace/settle.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { asPanelsIfAlike } from './panels.ts';

export function hasEdits(recipe: Recipe): boolean {
  return !isSame(recipe, { ...newRecipe(recipe.series.files), series: recipe.series });
}

/** Frames that Fiducial wrote bring their geometry. After a warp, no other that was kept can be right. */
function withOwnGeometry(work: Work, { history }: SeriesSummary): Work {
  if (!history || (work.recipe.geometry && !history.isWarped) || !(history.geometry ?? history.isWarped)) return work;
  const { geometry, distortion } = history;
  const rest = geometry ? work.recipe : withoutGeometry(work.recipe);
  return { ...work, recipe: { ...rest, geometry, distortion, warp: { ...rest.warp, enabled: false } } };
}

/** Frames of the same shape are taken to come from the same detector, and keep its mask and corrections. */
async function openFiles(files: Input[]): Promise<void> {
  const fresh = newRecipe(await asPanelsIfAlike(files));
  const before = workspace.work;
  let series = await api.openSeries(fresh.series);
  const keeps =
    before?.series.rows === series.rows &&
    before.series.columns === series.columns &&
    before.series.simulated === series.simulated;
  const settings = { ...fresh.series, detector: keeps ? before.recipe.series.detector : undefined };
  if (settings.detector) series = await api.openSeries(settings);
  workspace.begin({
    series,
    ...withOwnGeometry(keeps ? await settled(onOtherSeries(before, settings)) : workOf(fresh), series),
  });
  if (!before || !hasEdits(before.recipe)) return;
  notices.add(
    'done',
    keeps
      ? 'The frames have the same shape, so the mask, geometry and corrections were kept.'
      : 'This series starts with no mask or corrections. Undo returns to the last one.',
  );
}

/** Reads the same files in another way. False if that cannot be done, which the user is told. */
export async function changeSeries(change: Partial<Recipe['series']>): Promise<boolean> {
  const { work, frame } = workspace;
  if (!work) return false;
  const settings = { ...work.recipe.series, ...change };
  await notices.attempt('Reading', async () => {
    const series = await api.openSeries(settings);
    const { recipe, results } = workspace.work ?? work;
    workspace.begin({ series, results, recipe: { ...recipe, series: settings } });
    workspace.showFrame(frame);
  });
  return workspace.work?.recipe.series === settings;
}

export async function openWork({ recipe, results }: Work): Promise<void> {
  workspace.begin({ series: await api.openSeries(recipe.series), ...(await settled({ recipe, results })) });
}

export const chooseFrames = (): Promise<void> => chooseInputs('series', openFiles);
export const chooseFolder = (): Promise<void> => chooseInputs('folder', openFiles);
export const chooseRecipe = (): Promise<void> =>
  chooseInput('recipe', async ({ file }) => openWork(await api.readRecipe(file)));
export const openDemo = (): Promise<void> =>
  notices.attempt('Simulating the demo', async () => openWork(await api.openDemo()));

export const openInputs = (files: Input[]): Promise<void> => useInputs(files, openFiles);
