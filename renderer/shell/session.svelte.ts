import type { Session } from '../../electron/contract/calls/desktop.ts';
import { toFailure } from '../../electron/contract/errors.ts';
import { api } from '../bridge/api.ts';
import { Latest } from '../bridge/latest.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { steps, workspace } from '../workspace/workspace.svelte.ts';
import { openAny } from './open-any.ts';

const keepWithinMs = 300;

async function restore({ recipe, series, step, frame, run }: Session): Promise<void> {
  await notices.attempt('Restoring your work', async () => {
    const reopened = await api.openSeries(recipe.series).catch((error: unknown) => {
      const wayOut = 'Your edits are still here: open the frames from their new place to go on with them.';
      notices.add('warning', `${toFailure(error).message} ${wayOut}`);
      return series;
    });
    if (workspace.work) {
      workspace.putFirst({ recipe, series: reopened });
      notices.add('done', 'Undo leads back to the work that you left.');
      return;
    }
    workspace.begin({ recipe, series: reopened });
    workspace.run = run && { ...run, recipe };
    workspace.step = steps.find((name) => name === step) ?? 'Series';
    workspace.showFrame(frame);
    if (reopened !== series) notices.add('done', 'Your work is as you left it. File > Close puts it away.');
  });
}

/** Opens what the command line named, or else the work that was left. Undo goes back to that work either way. */
export async function startUp(): Promise<void> {
  const { files, session, warnings } = await api.startUp();
  for (const warning of warnings) notices.add('warning', warning);
  if (session && files.length === 0) await restore(session);
  else if (session) {
    workspace.begin({ recipe: session.recipe, series: session.series });
    workspace.close();
  }
  if (files.length > 0) await openAny(files);
}

/** Keeps the work on disk from now on, shortly after each change. */
export function keepWork(): void {
  const keeper = new Latest((session: Session | null) => api.keepSession(session));
  let timer: number | undefined;

  function keep(): void {
    const { work, step, frame, run, isSaved } = workspace;
    timer = undefined;
    keeper.ask(
      work ? { ...work, step, frame, run: isSaved && run ? { id: run.id, name: run.name } : undefined } : null,
    );
  }

  let hasHadWork = false;
  $effect(() => {
    const { work, step, frame, isSaved } = workspace;
    void [step, frame, isSaved];
    hasHadWork ||= work !== undefined;
    if (hasHadWork) timer ??= window.setTimeout(keep, keepWithinMs);
  });
  window.addEventListener('beforeunload', () => timer !== undefined && keep());

  const problem = $derived(keeper.failure?.message);
  $effect(() => {
    if (problem) queueMicrotask(() => notices.add('warning', `Your work would not survive a restart. ${problem}`));
  });
}
