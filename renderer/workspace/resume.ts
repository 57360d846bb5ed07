import type { KeptWork } from '../../electron/contract/calls/kept-work.ts';
import { toFailure } from '../../electron/model/errors.ts';
import { api } from '../bridge/api.ts';
import { looks, looksFrom } from './looks.svelte.ts';
import { notices } from './notices.svelte.ts';
import { historyAround, type UndoHistory } from './undo-history.ts';
import { steps, workspace } from './workspace.svelte.ts';

export function historyOf({
  id,
  recipe,
  results,
  series,
  editedAt,
  isUnsaved,
  refitOf,
  ...kept
}: KeptWork): UndoHistory {
  return historyAround({ work: { recipe, results, series }, piece: id, editedAt, isEdited: isUnsaved, refitOf }, kept);
}

/** Puts kept work into the window as it was left, without a look at its files. */
export function showKept(kept: KeptWork, results = kept.results): void {
  const { id, recipe, run, seen, draft } = kept;
  workspace.resume(historyOf(kept));
  workspace.amend(() => ({ recipe, results }));
  looks.keep(looksFrom(recipe, seen));
  workspace.run = run && { ...run, recipe, results };
  workspace.drafts = { ...workspace.drafts, [id]: draft };
  workspace.showFrame(kept.frame);
}

/** Goes on with kept work, unless `isWanted` says otherwise once its frames are open. False if they are gone. */
export async function resume(kept: KeptWork, isWanted = (): boolean => true): Promise<boolean> {
  const { results } = await api.checkResults(kept).catch(() => kept);
  const series = await api.openSeries(kept.recipe.series).catch((error: unknown) => {
    const wayOut = 'Your edits are still here: open the frames from their new place to go on with them.';
    notices.add('warning', `${toFailure(error).message} ${wayOut}`);
  });
  if (!isWanted()) return false;
  showKept(kept, results);
  if (series) workspace.refresh(series);
  return series !== undefined;
}

/** Also goes to the step that it was left in. */
export async function reopenKept(id: string): Promise<void> {
  if (id === workspace.piece) return;
  await notices.attempt('Opening the work', async () => {
    const kept = await api.takeUpWork(id);
    await resume(kept);
    goToStepOf(kept);
  });
}

export function goToStepOf({ step }: KeptWork): void {
  workspace.step = steps.find((name) => name === step) ?? 'Series';
}
