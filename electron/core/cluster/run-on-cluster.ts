// Runs a job as a Slurm array with a merge that depends on it.
import { mkdirSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { SlurmChoice } from '../../model/cluster.ts';
import { FiducialError, toFailure } from '../../model/errors.ts';
import type { JobName } from '../../model/jobs.ts';
import { note, noticesOf, type Notice } from '../../model/notice.ts';
import { journalsOf } from '../base/files/journal.ts';
import { writing } from '../base/files/system-errors.ts';
import { notVirtual } from '../jobs/merge.ts';
import type { Caller, Finished, JobRequest } from '../jobs/run-job.ts';
import { notResumed, objectionTo } from '../parts/job-parts.ts';
import { framesOf, JobFolder, modifiedMsOf, type MergeReport, type Plan, type Submitted } from './folder.ts';
import { cannotSplit, planOf } from './plan.ts';
import { hasEnded, hasSlurm, scancel, squeue } from './slurm.ts';
import { jobsOf, submit } from './submit.ts';
import { watch } from './watch.ts';
import { sbatchWords } from './words.ts';

export interface OnCluster<Name extends JobName> {
  /** The array's number and size, and the merge's number. Where only the merge was left, it stands for the array. */
  slurm: { job?: number; tasks: number; merge?: number };
  notices: Notice[];
  /** Absent if it was not waited for. */
  finished?: Finished<Name>;
}

/** So long is a cancelled job given to end. */
const ending = { looks: 60, everyMs: 500 };

function requireClusterJob(
  { job, follow, params = {} }: { job: JobName; follow?: object; params?: object },
  { options, isVirtual }: SlurmChoice,
): void {
  sbatchWords(options);
  if (isVirtual && job === 'reduce') throw notVirtual();
  if (follow) throw cannotSplit('a series that is followed', 'Wait until it is complete.');
  if ('intensities' in params && params.intensities)
    throw cannotSplit("the pass for each frame's intensity", 'Do without it.');
  if (!hasSlurm())
    throw new FiducialError('cluster-failed', 'sbatch is not on the PATH. Submit from a machine of the cluster.');
}

async function stillQueued(folder: JobFolder): Promise<Submitted | undefined> {
  const [plan, submitted] = [folder.read('plan'), folder.read('submitted')];
  const queue = plan && submitted ? await squeue(jobsOf(submitted), plan.name) : [];
  return queue.every(hasEnded) ? undefined : submitted;
}

/** Cancels what is left of a job in the queue, and waits until that has stopped writing. */
async function endJobs(folder: JobFolder): Promise<void> {
  const submitted = await stillQueued(folder);
  if (submitted) await scancel(jobsOf(submitted));
  for (let looks = 0; submitted && looks < ending.looks && (await stillQueued(folder)); looks++)
    await pause(ending.everyMs);
}

export async function abandon(folder: JobFolder): Promise<void> {
  await endJobs(folder);
  folder.discard();
}

/** One that is still as it was written. */
function earlierReport(folder: JobFolder, plan: Plan): MergeReport | undefined {
  const report = folder.read('merge.done');
  return report && report.modifiedMs === modifiedMsOf(plan, report.finished) ? report : undefined;
}

function finishedOf({ finished, records }: MergeReport, plan: Plan): Finished<JobName> {
  if (plan.records !== 'inputs and outputs' || records === plan.records) return finished;
  const message = `${plan.out.file}: was written, but its job was not submitted to be saved, and so kept no record for a run.`;
  throw new FiducialError('bad-option', message);
}

/** The plan to go by, which keeps the tasks of an interrupted job that is carried on. */
async function takeOver(
  folder: JobFolder,
  plan: Plan,
  resumes: boolean,
  notify: (notice: Notice) => void,
): Promise<{ plan: Plan; queued?: Submitted; isNew: boolean }> {
  const [earlier, queued] = [folder.read('plan'), await stillQueued(folder)];
  const objection = earlier && objectionTo(earlier, plan);
  const carriesOn = earlier && resumes && objection === undefined;
  if (queued && !carriesOn) {
    const ids = jobsOf(queued).map(({ id }) => id);
    const message = `${plan.out.file}: is still being made by Slurm. End that with "scancel ${ids.join(' ')}"`;
    if (objection) throw new FiducialError('cannot-write', `${message}.`);
    throw new FiducialError('cannot-write', `${message}, or wait for it.`, { setting: 'resume' });
  }
  if (carriesOn) {
    notify(note('resumed', `Carrying on after ${folder.framesDone(earlier)} of ${framesOf(earlier)} frames.`));
    return { plan: { ...plan, name: earlier.name, tasks: earlier.tasks }, queued, isNew: false };
  }
  const why = objection ?? (journalsOf(plan.out.file).length > 0 ? 'did not run on a cluster' : undefined);
  if (resumes && why) notify(notResumed(why, plan.out.file));
  folder.discard();
  writing(folder.path, () => mkdirSync(folder.path, { recursive: true }));
  return { plan, isNew: true };
}

/**
 * A signal cancels the jobs, and leaves their finished parts for the next run. One whose reason is `SIGHUP` only ends
 * the waiting, since a lost connection is no wish to stop.
 */
export async function runOnCluster<Name extends JobName>(
  request: JobRequest<Name>,
  { waits, ...choice }: SlurmChoice & { waits: boolean },
  caller: Caller,
): Promise<OnCluster<Name>> {
  requireClusterJob(request, choice);
  const { signal } = caller;
  const { plan: asked, notices } = await planOf(request, choice, caller);
  const notify = (notice: Notice): void => {
    notices.push(notice);
    caller.onNotice?.(notice);
  };
  const folder = JobFolder.of(asked.out.file);
  const { plan, queued, isNew } = await takeOver(folder, asked, request.keeping?.resumes ?? false, notify);
  folder.write('plan', plan);
  if (waits) folder.remove('unwatched');
  else folder.write('unwatched', true);

  let submitted = queued ?? folder.read('submitted') ?? { tasks: [] };
  const outcome = (finished?: Finished<JobName>): OnCluster<Name> => ({
    slurm: { job: jobsOf(submitted)[0]?.id, tasks: submitted.tasks.length, merge: submitted.merge?.id },
    notices: noticesOf(notices, finished?.notices),
    finished,
  });
  try {
    if (queued && !waits) return outcome();
    // What fails of a job that was still running is submitted again, like all else that is left.
    let report = queued ? await watch(folder, plan, queued, caller) : earlierReport(folder, plan);
    if (!report || report instanceof FiducialError) {
      signal?.throwIfAborted();
      submitted = await submit(folder, plan);
      signal?.throwIfAborted();
      if (!waits) return outcome();
      const { job, tasks: count } = outcome().slurm;
      notify(note('submitted', `Slurm has the job as ${job}, with ${count} ${count === 1 ? 'task' : 'tasks'}.`));
      report = await watch(folder, plan, submitted, caller);
    }
    if (report instanceof FiducialError) throw report;
    folder.discard();
    return outcome(finishedOf(report, plan));
  } catch (error) {
    if (signal?.aborted && signal.reason === 'SIGHUP') folder.write('unwatched', true);
    else if (signal?.aborted) await cancel(folder, plan, request, notify);
    else if (isNew && toFailure(error).setting !== 'resume') folder.discard();
    throw error;
  }
}

async function cancel(
  folder: JobFolder,
  plan: Plan,
  { keeping }: Pick<JobRequest<JobName>, 'keeping'>,
  notify: (notice: Notice) => void,
): Promise<void> {
  if (keeping?.endsAtCancel || folder.framesDone(plan) === 0) return abandon(folder);
  await endJobs(folder);
  const text = `The jobs are cancelled. What they finished is kept in ${folder.path}, and the same job can carry on from there.`;
  notify(note('resumable', text, { setting: 'resume' }));
}
