import { toFailure } from '../../electron/model/errors.ts';
import { api } from '../bridge/api.ts';
import { looks, shownInputs } from './looks.svelte.ts';
import { notices } from './notices.svelte.ts';
import { stepsOf } from './undo-history.ts';
import { workspace } from './workspace.svelte.ts';

const keepWithinMs = 300;

let timer: number | undefined;
let lastProblem: string | undefined;

/** Writes the work that is in the window. `isOpen` is false for work that is about to leave it. */
export async function keepNow(isOpen = true): Promise<void> {
  const { moment, history, step, frame, run, isSaved, drafts } = workspace;
  clearTimeout(timer);
  timer = undefined;
  if (!moment?.work) return;
  const { work, piece: id, editedAt, isEdited, refitOf } = moment;
  try {
    await api.keepWork({
      ...work,
      ...{ id, editedAt, isOpen, step, frame, refitOf, draft: drafts[id] },
      isUnsaved: (isEdited && !isSaved) || Boolean(drafts[id]?.notes),
      seen: looks.stampsOf(shownInputs(work.recipe)),
      run: isSaved && run ? { id: run.id, name: run.name } : undefined,
      ...stepsOf(history, !isOpen),
    });
    lastProblem = undefined;
  } catch (error) {
    const { message } = toFailure(error);
    if (message !== lastProblem) notices.add('warning', `Your work would not survive a restart. ${message}`);
    lastProblem = message;
  }
}

/** Keeps the work on disk from now on, shortly after each change. It must be called as a component starts. */
export function keepWork(): void {
  workspace.beforeLeaving = () => void keepNow(false);
  $effect(() => {
    const { history, step, frame, isSaved, drafts } = workspace;
    void [history, step, frame, isSaved, drafts, looks.all];
    timer ??= window.setTimeout(() => void keepNow(), keepWithinMs);
  });
  window.addEventListener('beforeunload', () => void (timer !== undefined && keepNow()));
}
