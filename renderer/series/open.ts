import type { Input } from '../../electron/model/input.ts';
import { newRecipe, type Recipe } from '../../electron/model/recipe.ts';
import { withoutGeometry } from '../../electron/model/results/basis.ts';
import { onOtherSeries, workOf, type Work } from '../../electron/model/results/work.ts';
import { isSame } from '../../electron/model/same.ts';
import type { SeriesSummary } from '../../electron/model/series.ts';
import { api } from '../bridge/api.ts';
import { when } from '../common/format.ts';
import { chooseInput, chooseInputs, useInputs } from '../workspace/choose-input.svelte.ts';
import { findAgain } from '../workspace/moved-files.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { reopenKept, resume } from '../workspace/resume.ts';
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

/** False if these frames have no kept work, or have been replaced by frames of another shape. */
async function resumeWorkOn(files: Input[], { rows, columns }: SeriesSummary): Promise<boolean> {
  const [last] = await api.listKeptWork(files);
  if (!last || last.isElsewhere || last.id === workspace.piece) return false;
  const kept = await api.takeUpWork(last.id);
  if (!hasEdits(kept.recipe) || kept.series.rows !== rows || kept.series.columns !== columns) return false;
  await resume(kept);
  notices.add('done', `These frames have your work of ${when(kept.editedAt)}.`, { label: 'Clear it', act: clearWork });
  return true;
}

async function offerEarlierWork(files: Input[], latest?: string): Promise<void> {
  const earlier = (await api.listKeptWork(files)).find(
    ({ id, isUnsaved, isElsewhere }) => isUnsaved && !isElsewhere && id !== latest,
  );
  if (!earlier || earlier.id === workspace.piece) return;
  const action = { label: 'Open it', act: () => reopenKept(earlier.id) };
  notices.add('done', `These frames also have unsaved work of ${when(earlier.editedAt)}.`, action);
}

/** Frames of the same shape are taken to come from the same detector, and keep its mask and corrections. */
async function openFiles(chosen: Input[]): Promise<void> {
  const files = await asPanelsIfAlike(chosen);
  const fresh = newRecipe(files);
  const { work: before, piece } = workspace;
  let series = await api.openSeries(fresh.series);
  const keeps =
    before?.series.rows === series.rows &&
    before.series.columns === series.columns &&
    before.series.simulated === series.simulated;
  if (!(keeps && hasEdits(before.recipe)) && (await resumeWorkOn(files, series))) return;
  const settings = { ...fresh.series, detector: keeps ? before.recipe.series.detector : undefined };
  if (settings.detector) series = await api.openSeries(settings);
  const found =
    keeps &&
    (await findAgain(
      before,
      files.map(({ file }) => file),
    ));
  // The user may have gone on editing while the frames were opened.
  const latest = workspace.piece === piece ? workspace.work : before;
  const work = found && latest ? found.follow(latest) : undefined;
  if (work && work !== latest && isSame(work.recipe.series.files, files)) {
    workspace.change(() => ({ ...work, series }));
    notices.add('done', 'These are the same frames in a new place, so the work goes on as it was.');
    return;
  }
  workspace.begin({
    series,
    ...withOwnGeometry(work ? await settled(onOtherSeries(work, settings)) : workOf(fresh), series),
  });
  if (before && hasEdits(before.recipe))
    notices.add(
      'done',
      keeps
        ? 'The frames have the same shape, so the mask, geometry and corrections were kept.'
        : 'This series starts with no mask or corrections. Undo and File > Earlier Work lead back to the last one.',
    );
  await offerEarlierWork(files, piece);
}

export function clearWork(): void {
  workspace.change(({ recipe }) => workOf({ ...newRecipe(recipe.series.files), series: recipe.series }));
}

/** Reads the same files in another way. False if that cannot be done, which the user is told. */
export async function changeSeries(change: Partial<Recipe['series']>): Promise<boolean> {
  const { work, piece } = workspace;
  if (!work) return false;
  const settings = { ...work.recipe.series, ...change };
  await notices.attempt('Reading', async () => {
    const series = await api.openSeries(settings);
    if (workspace.piece === piece)
      workspace.change(({ recipe, results }) => ({ series, results, recipe: { ...recipe, series: settings } }));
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

/** With the work that was last done on them, whatever is open now. */
export function openRecent(files: Input[]): Promise<void> {
  return useInputs(files, async (inputs) => {
    const last = (await api.listKeptWork(inputs)).find(({ isUnsaved, contents }) => isUnsaved || contents.length > 0);
    await (last ? reopenKept(last.id) : openFiles(inputs));
  });
}
