import { forWorkOn, openConflicts } from '../../electron/model/conflicts.ts';
import type { JobName } from '../../electron/model/jobs.ts';
import { relianceOf } from '../../electron/model/results/basis.ts';
import { display } from '../viewer/display.svelte.ts';
import { conflicts } from '../workspace/conflicts.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { waitsForPreview } from './previews.ts';

/** Asks about the conflicts that are on show, before the user is asked for a file's name. False if they go back. */
export async function settleConflicts(activity: string, job: JobName): Promise<boolean> {
  if (waitsForPreview()) return false;
  const recipe = workspace.work?.recipe;
  if (!recipe || display.picture.busy) return true;
  const open = openConflicts(forWorkOn(relianceOf(job, recipe), display.report?.notices ?? []), recipe.allowed);
  return open.length === 0 || conflicts.ask(activity, open);
}
