// What interrupted jobs have left beside an output, in this machine's way or a cluster's.
import type { SlurmChoice, Unfinished } from '../../model/cluster.ts';
import { discard, framesDoneIn, journalsOf } from '../base/files/journal.ts';
import type { AskedJob } from '../parts/job-parts.ts';
import { framesOf, JobFolder } from './folder.ts';
import { abandon } from './run-on-cluster.ts';

export interface LeftJob {
  unfinished: Unfinished;
  asked: AskedJob;
  beganMs: number;
  slurm?: SlurmChoice;
}

export function unfinishedAt(file: string): LeftJob | undefined {
  const folder = JobFolder.of(file);
  const plan = folder.read('plan');
  if (plan) {
    const { asked, beganMs, tasks, options, isVirtual } = plan;
    const unfinished = {
      file,
      job: asked.job,
      done: folder.framesDone(plan),
      frames: framesOf(plan),
      isOnCluster: true,
    };
    return { unfinished, asked, beganMs, slurm: { tasks: tasks.length, options, isVirtual } };
  }
  const journal = journalsOf(file).find(({ isInUse }) => !isInUse);
  if (!journal) return undefined;
  const { request, frames, beganMs } = journal.heading;
  const asked = request as AskedJob;
  return {
    unfinished: { file, job: asked.job, done: framesDoneIn(journal), frames, isOnCluster: false },
    asked,
    beganMs,
  };
}

export async function discardUnfinished(file: string): Promise<void> {
  for (const journal of journalsOf(file)) if (!journal.isInUse) discard(journal);
  const folder = JobFolder.of(file);
  if (folder.exists) await abandon(folder);
}
