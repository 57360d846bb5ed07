// Shares a job's frames among tasks. The job itself says how it can be cut, once it has checked all its inputs.
import { randomBytes } from 'node:crypto';
import type { SlurmChoice } from '../../model/cluster.ts';
import { FiducialError } from '../../model/errors.ts';
import type { JobName } from '../../model/jobs.ts';
import { noticesOf, type Notice } from '../../model/notice.ts';
import { stateOfFile } from '../jobs/destination.ts';
import { runJob, type Caller, type JobRequest } from '../jobs/run-job.ts';
import type { Divisible } from '../parts/course.ts';
import type { Sharing } from '../parts/job-parts.ts';
import type { Plan, Task } from './folder.ts';

/** Ends the job before it takes a frame. */
class Planned extends Error {
  constructor(readonly plan: Pick<Plan, 'settings' | 'inputs' | 'tasks' | 'shared' | 'heading'>) {
    super();
  }
}

export const cannotSplit = (what: string, advice: string): FiducialError =>
  new FiducialError('bad-option', `A cluster cannot share out ${what}. ${advice}`);

/** Each has as many frames or patterns as any other, or one less. */
function tasksOf(work: Divisible, wanted: number): Task[] {
  const { recipe, series } = work.prepared;
  const count = Math.min(wanted, work.units);
  const unitAt = (task: number): number => Math.floor((task * work.units) / count);
  return Array.from({ length: count }, (_, task) => {
    const [first, next] = [unitAt(task), unitAt(task + 1)];
    const end = next < work.units ? work.startOf(next) : (recipe.series.frames?.end ?? series.frames);
    const frames = work.framesBefore(next) - work.framesBefore(first);
    return { range: { start: work.startOf(first), end }, frames, units: next - first };
  });
}

export async function planOf<Name extends JobName>(
  request: JobRequest<Name>,
  { tasks, ...choice }: SlurmChoice,
  caller: Caller,
): Promise<{ plan: Plan; notices: Notice[] }> {
  const { job, work, params = {}, out } = request;
  if (!out) throw new Error('A job on a cluster needs a file to write.');
  const delegate: Sharing['delegate'] = (divisible, { settings, inputs, unsettled }) => {
    const { shared, heading } = divisible;
    if (heading && choice.isVirtual)
      throw new FiducialError('bad-option', `${out.file}: only an HDF5 file can be a virtual dataset.`);
    if (divisible.indivisible !== undefined)
      throw cannotSplit(divisible.indivisible, 'That needs all the frames in one process.');
    if (unsettled !== undefined)
      throw new FiducialError(
        'unreadable-file',
        `${unsettled}: is still changing. Submit the job when it is complete.`,
      );
    throw new Planned({ settings, inputs, tasks: tasksOf(divisible, tasks), shared, heading });
  };
  const said: Notice[] = [];
  const onNotice = (notice: Notice): void => {
    said.push(notice);
    caller.onNotice?.(notice);
  };
  const { deviceIds, records, allowed } = caller;
  try {
    // The nodes have other devices than this machine.
    const here: Caller = { ...caller, onNotice, deviceIds: ['cpu'], records: 'nothing', cacheFor: undefined };
    await runJob({ ...request, keeping: undefined, sharing: { delegate } }, here);
  } catch (error) {
    if (!(error instanceof Planned)) throw error;
    const plan = {
      ...{ ...error.plan, ...choice, deviceIds, records, allowed, beganMs: Date.now() },
      name: `fiducial-${job}-${randomBytes(3).toString('hex')}`,
      asked: { job, work, params, notices: request.notices },
      out: { file: out.file, poni: out.poni, overwrite: out.overwrite, foundAs: stateOfFile(out.file) },
    };
    return { plan, notices: noticesOf(said) };
  }
  throw new Error(`The job ${job} has no parts.`);
}
