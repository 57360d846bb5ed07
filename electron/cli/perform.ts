import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { runOnCluster, type OnCluster } from '../core/cluster/run-on-cluster.ts';
import { JobCache } from '../core/jobs/job.ts';
import { withFolderPinned } from '../core/jobs/pin-folder.ts';
import type { AnswerOf } from '../core/jobs/registry.ts';
import { runJob, type Caller, type JobRequest } from '../core/jobs/run-job.ts';
import type { Device } from '../model/devices.ts';
import { textFormatOf, type JobName } from '../model/jobs.ts';
import type { NoticeCode } from '../model/notice.ts';
import { workAfter } from '../model/results/use-fit.ts';
import { withLastingResults } from '../model/results/work.ts';
import { chooseDevices, namedDevices } from './choose-devices.ts';
import { guardOf } from './guarding.ts';
import { interruptibly } from './interruption.ts';
import { longJobOf } from './long-jobs.ts';
import { printResult, progressReporter, warn } from './output.ts';
import { settled, type Given } from './recipe-options.ts';
import { startSaving } from './saving.ts';

/** What the command line brings to a job: its devices, what was allowed, and a terminal. */
export function callerOf(command: Command, signal: AbortSignal): Caller {
  const { allow } = command.optsWithGlobals<{ allow?: NoticeCode[] }>();
  return {
    signal,
    deviceIds: namedDevices(command),
    allowed: allow,
    onProgress: progressReporter(),
    onNotice: (notice) => warn([notice]),
  };
}

export interface Told {
  json: object;
  lines: string[];
}

interface Request<Name extends JobName> extends Pick<JobRequest<Name>, 'job' | 'params' | 'follow'> {
  given: Given;
  /** For the geometry of warped frames. */
  poni?: string;
}

type Ended<Name extends JobName> = Partial<OnCluster<Name>> & Pick<OnCluster<Name>, 'notices'>;

/** Runs a command's job into `--out`, saves the run if `--save` asks for it, and prints what `tell` makes of the answer. */
export async function perform<Name extends JobName>(
  command: Command,
  { job, params, given: asked, poni, follow }: Request<Name>,
  tell: (answer: AnswerOf<Name>, where: { out: string; devices: Device[] }) => Told,
): Promise<void> {
  const out = resolve(command.opts<{ out: string }>().out);
  const { keeping, slurm: onCluster } = longJobOf(command, out);
  const cache = new JobCache();
  // A cluster's nodes choose their own.
  const choice = onCluster ? {} : chooseDevices(command, { job, follow, recipe: asked.recipe }, cache.preparer);
  const given = await settled(asked, cache.preparer);
  const save = await startSaving(command);
  const isImages = job !== 'calibrate' && job !== 'distortion' && !textFormatOf(out);
  const work = withLastingResults(save && isImages && !follow ? withFolderPinned(given, dirname(out)) : given);
  const records = save ? 'inputs and outputs' : 'nothing';
  const destination = { ...guardOf(command), file: out, poni };
  const request = { job, work, params, follow, keeping, notices: given.notices, out: destination };
  const { finished, notices, slurm } = await interruptibly(async (signal): Promise<Ended<Name>> => {
    const caller = { ...callerOf(command, signal), ...choice, records } as const;
    if (onCluster) return runOnCluster(request, onCluster, caller);
    // A run that is saved must stamp its files before it reads them.
    const here = await runJob(request, { ...caller, cacheFor: save ? undefined : () => cache });
    return { finished: here, notices: here.notices };
  });
  if (!finished) {
    const line = `Slurm has the job as ${slurm?.job}, with ${slurm?.tasks} tasks. Job ${slurm?.merge} will write ${out}.`;
    return printResult(command, { out, slurm }, [line], notices);
  }
  const { result, answer, devices, alsoRead } = finished;
  const saved = await save?.(workAfter(work, result), { job, devices, alsoRead });
  const { json, lines } = tell(answer, { out, devices });
  printResult(
    command,
    { ...json, out, devices, slurm, run: saved?.run },
    [...lines, ...(saved?.lines ?? [])],
    [...notices, ...(saved?.notices ?? [])],
  );
}
