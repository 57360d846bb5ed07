// What interrupted jobs have left beside an output, in this machine's way or a cluster's.
import type { SlurmChoice, Unfinished } from '../../model/cluster.ts';
import { discard, framesDoneIn, journalsOf } from '../base/files/journal.ts';
import type { AskedJob } from '../parts/job-parts.ts';
import { framesOf, JobFolder } from './folder.ts';
import { abandon } from './run-on-cluster.ts';

export function unfinishedAt(file: string): (Unfinished & { asked: AskedJob; slurm?: SlurmChoice }) | undefined {
  const folder = JobFolder.of(file);
  const plan = folder.read('plan');
  if (plan) {
    const { asked, tasks, options } = plan;
    const progress = { done: folder.framesDone(plan), frames: framesOf(plan) };
    return { file, job: asked.job, ...progress, isOnCluster: true, asked, slurm: { tasks: tasks.length, options } };
  }
  const journal = journalsOf(file).find(({ isInUse }) => !isInUse);
  if (!journal) return undefined;
  const asked = journal.heading.request as AskedJob;
  return { file, job: asked.job, done: framesDoneIn(journal), frames: journal.heading.frames, isOnCluster: false, asked };
}

export async function discardUnfinished(file: string): Promise<void> {
  for (const journal of journalsOf(file)) if (!journal.isInUse) discard(journal);
  const folder = JobFolder.of(file);
  if (folder.exists) await abandon(folder);
}
