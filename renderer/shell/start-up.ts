import type { KeptWork } from '../../electron/contract/calls/kept-work.ts';
import { inputsIn } from '../../electron/model/map-inputs.ts';
import { api } from '../bridge/api.ts';
import { fileName } from '../common/format.ts';
import { lookAtInputs, tellOfChanges } from '../results/watch-inputs.svelte.ts';
import { looks, shownInputs } from '../workspace/looks.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { goToStepOf, historyOf, resume, showKept } from '../workspace/resume.ts';
import { site } from '../workspace/site.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { openAny } from './open-any.ts';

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
  // The routine look may have come first, and has then told of them.
  if (!workspace.run) return false;
  tellOfChanges(
    own.map(({ path }) => fileName(path)),
    own.some(({ roles }) => !roles.includes('frames')),
  );
  return false;
}

async function restore(kept: KeptWork): Promise<void> {
  await notices.attempt('Restoring your work', async () => {
    const hasFrames = await resume(kept, () => !workspace.work);
    if (workspace.piece !== kept.id) {
      workspace.putFirst(historyOf(kept));
      notices.add('done', 'Undo leads back to the work that you left.');
      return;
    }
    goToStepOf(kept);
    const isAsLeft = hasFrames && (await isRunUnchanged()) && !(await lookAtInputs());
    if (isAsLeft) notices.add('done', 'Your work is as you left it. File > Close puts it away.');
  });
}

/** Opens what the command line named, or else the work that was left. Undo goes back to that work either way. */
export async function startUp(): Promise<void> {
  site.load().catch(console.error);
  const [files, { kept, notices: told }] = await Promise.all([api.namedFiles(), api.lastWork()]);
  notices.tell(told);
  if (kept && files.length === 0) await restore(kept);
  else if (kept) {
    goToStepOf(kept);
    showKept(kept);
    workspace.close();
    workspace.step = 'Series';
  }
  if (files.length > 0) await openAny(files);
}
