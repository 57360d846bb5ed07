// Waits for a submitted job. The folder tells its progress, and Slurm is asked only now and then.
import { setTimeout as pause } from 'node:timers/promises';
import { FiducialError, toFailure } from '../../model/errors.ts';
import { note } from '../../model/notice.ts';
import type { Caller } from '../jobs/run-job.ts';
import { framesInWords } from '../parts/ranges.ts';
import { framesOf, type JobFolder, type MergeReport, type Plan, type Step, type Submitted } from './folder.ts';
import { hasEnded, scancel, squeue, type Queued } from './slurm.ts';
import { jobsOf } from './submit.ts';

/** Each grows to a tenth of the time that has passed. */
const everyMs = { look: { least: 200, most: 2000 }, ask: { least: 1000, most: 30_000 } };
/** A controller that restarts answers again within this time. */
const longestSilenceMs = 600_000;

/** For which any job waits. The others may need the user. */
const usualReasons = ['None', 'Priority', 'Resources', 'Dependency', 'DependencyNeverSatisfied'];

const endings: Partial<Record<string, string>> = {
  TIMEOUT: 'ran out of time',
  OUT_OF_MEMORY: 'ran out of memory',
  CANCELLED: 'was cancelled',
  NODE_FAIL: 'lost its node',
};

function failureOf(folder: JobFolder, plan: Plan, step: Step, queued?: Queued, others = 0): FiducialError {
  const range = step === 'merge' ? undefined : plan.tasks[step]?.range;
  const who = range ? `Task ${step}, of ${framesInWords(range)},` : 'The merge';
  const [failure, log] = [folder.read(`${step}.failed`), folder.endOfLog(step)];
  const ending =
    endings[queued?.state ?? ''] ?? `ended without a result (${queued?.state ?? 'no longer in the queue'})`;
  const what = failure ? `failed: ${failure.message}` : `${ending}.${log && ` Its log ends:\n${log}\n`}`;
  const more = others > 0 ? ` ${others} more ${others === 1 ? 'task' : 'tasks'} failed.` : '';
  const rest = `${more} The logs are in ${folder.path}. The same job can be repeated, and keeps the parts that still hold.`;
  return new FiducialError('cluster-failed', `${who} ${what}${what.endsWith('\n') ? rest.trimStart() : rest}`, {
    setting: 'resume',
  });
}

/** The report of a step that has completed may take a while to show on a network disk. */
const hasFailed = (queued?: Queued): boolean => !queued || (hasEnded(queued) && queued.state !== 'COMPLETED');

/** The other tasks are left to finish first, so that only what failed need be repeated. */
function failureAmong(queue: Queued[], folder: JobFolder, plan: Plan, submitted: Submitted): FiducialError | undefined {
  const ofArray = queue.filter(({ id }) => id === submitted.array?.id);
  if (!ofArray.every(hasEnded)) return undefined;
  const [names, byTask] = [folder.names(), new Map(ofArray.map((queued) => [queued.task, queued]))];
  const failed = submitted.tasks.filter((task) => !names.has(`${task}.done`) && hasFailed(byTask.get(task)));
  const task = failed.find((each) => names.has(`${each}.failed`)) ?? failed[0];
  if (task !== undefined) return failureOf(folder, plan, task, byTask.get(task), failed.length - 1);
  const merge = queue.find(({ id }) => id === submitted.merge?.id);
  return hasFailed(merge) && !names.has('merge.done') ? failureOf(folder, plan, 'merge', merge) : undefined;
}

/** Gives the merge's report, or why there will be none. */
export async function watch(
  folder: JobFolder,
  plan: Plan,
  submitted: Submitted,
  { signal, onProgress, onNotice }: Caller,
): Promise<MergeReport | FiducialError> {
  const began = Date.now();
  const intervalOf = (kind: keyof typeof everyMs): number =>
    Math.min(everyMs[kind].most, Math.max(everyMs[kind].least, (Date.now() - began) / 10));
  let [asked, answered, shown] = [began, began, -1];
  const told = new Set(usualReasons);
  for (;;) {
    const names = folder.names();
    const done = folder.framesDone(plan, names);
    if (done !== shown) onProgress?.((shown = done), framesOf(plan));
    const report = names.has('merge.done') ? folder.read('merge.done') : undefined;
    if (report) return report;
    if (Date.now() - asked >= intervalOf('ask')) {
      asked = Date.now();
      const queue = await squeue(jobsOf(submitted), plan.name).catch((error: unknown) => {
        if (Date.now() - answered < longestSilenceMs) return undefined;
        const message = `${toFailure(error).message} The job may still be running, and the same job can wait for it again.`;
        throw new FiducialError('cluster-failed', message, { setting: 'resume' });
      });
      if (queue) answered = Date.now();
      for (const { state, reason } of queue ?? []) {
        if (state === 'PENDING' && told.size < told.add(reason).size)
          onNotice?.(note('submitted', `Slurm is holding the job back, for the reason ${reason}.`));
      }
      const failure = queue && failureAmong(queue, folder, plan, submitted);
      if (failure) {
        await scancel(submitted.merge ? [submitted.merge] : []).catch(() => undefined);
        return failure;
      }
    }
    await pause(intervalOf('look'), undefined, { signal });
  }
}
