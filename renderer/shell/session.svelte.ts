import type { Session } from '../../electron/contract/calls/desktop.ts';
import { toFailure } from '../../electron/model/errors.ts';
import { inputsIn } from '../../electron/model/map-inputs.ts';
import { api } from '../bridge/api.ts';
import { Latest } from '../bridge/latest.svelte.ts';
import { fileName } from '../common/format.ts';
import { lookAtInputs, shownInputs, tellOfChanges } from '../results/watch-inputs.svelte.ts';
import { looks, looksFrom } from '../workspace/looks.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { steps, workspace } from '../workspace/workspace.svelte.ts';
import { openAny } from './open-any.ts';

const keepWithinMs = 300;

/** The run's own hashes tell whether its inputs have changed, also those that the window never got to look at. */
async function isRunUnchanged(): Promise<boolean> {
  const details = workspace.run && (await api.describeRun(workspace.run.id).catch(() => undefined));
  const read = new Set(workspace.work ? inputsIn(workspace.work.recipe).map(({ input }) => input.file) : []);
  const changed = (details?.inputs ?? []).filter(
    ({ state, path, movedTo }) => state === 'changed' && read.has(movedTo ?? path),
  );
  const own = changed.filter(({ roles }) => roles !== 'source');
  if (own.length === 0 || !workspace.work) return true;
  await looks.take([shownInputs(workspace.work.recipe)]);
  tellOfChanges(
    own.map(({ path }) => fileName(path)),
    own.some(({ roles }) => !roles.includes('frames')),
  );
  return false;
}

async function restore({ seen, series, step, frame, run, ...kept }: Session): Promise<void> {
  await notices.attempt('Restoring your work', async () => {
    const { recipe, results } = await api.checkResults(kept).catch(() => kept);
    looks.keep(looksFrom(recipe, seen));
    const reopened = await api.openSeries(recipe.series).catch((error: unknown) => {
      const wayOut = 'Your edits are still here: open the frames from their new place to go on with them.';
      notices.add('warning', `${toFailure(error).message} ${wayOut}`);
      return series;
    });
    if (workspace.work) {
      workspace.putFirst({ recipe, results, series: reopened });
      notices.add('done', 'Undo leads back to the work that you left.');
      return;
    }
    workspace.begin({ recipe, results, series: reopened });
    workspace.run = run && { ...run, recipe, results };
    workspace.step = steps.find((name) => name === step) ?? 'Series';
    workspace.showFrame(frame);
    if (reopened === series) return;
    const isAsLeft = (await isRunUnchanged()) && !(await lookAtInputs());
    if (isAsLeft) notices.add('done', 'Your work is as you left it. File > Close puts it away.');
  });
}

/** Opens what the command line named, or else the work that was left. Undo goes back to that work either way. */
export async function startUp(): Promise<void> {
  const { files, session, notices: told } = await api.startUp();
  notices.tell(told);
  if (session && files.length === 0) await restore(session);
  else if (session) {
    workspace.begin({ recipe: session.recipe, results: session.results, series: session.series });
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
      work
        ? {
            ...work,
            step,
            frame,
            seen: looks.stampsOf(shownInputs(work.recipe)),
            run: isSaved && run ? { id: run.id, name: run.name } : undefined,
          }
        : null,
    );
  }

  let hasHadWork = false;
  $effect(() => {
    const { work, step, frame, isSaved } = workspace;
    void [step, frame, isSaved, looks.all];
    hasHadWork ||= work !== undefined;
    if (hasHadWork) timer ??= window.setTimeout(keep, keepWithinMs);
  });
  window.addEventListener('beforeunload', () => timer !== undefined && keep());

  const problem = $derived(keeper.failure?.message);
  $effect(() => {
    if (problem) queueMicrotask(() => notices.add('warning', `Your work would not survive a restart. ${problem}`));
  });
}
