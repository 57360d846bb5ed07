// What runs on the nodes: a task makes a part of some frames, and the merge is the whole job with its parts given.
import { mkdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FiducialError, toFailure } from '../../model/errors.ts';
import { withoutRanges } from '../../model/frame-ranges.ts';
import { noticeCodes, noticesOf } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { FrameRange } from '../../model/recipe/maps.ts';
import { workOf } from '../../model/results/work.ts';
import { targetOf } from '../base/files/partial-files.ts';
import { ifPossible } from '../base/files/if-possible.ts';
import { writing } from '../base/files/system-errors.ts';
import { runJob, type Caller } from '../jobs/run-job.ts';
import { objectionTo, type Sharing } from '../parts/job-parts.ts';
import { filesOf, modifiedMsOf, type JobFolder, type Plan, type Step, type TaskReport } from './folder.ts';

type Terminal = Pick<Caller, 'signal' | 'onProgress' | 'onNotice'>;

const progressEveryMs = 1000;

function recipeOfTask(recipe: Recipe, frames: FrameRange): Recipe {
  const { statistics } = recipe.maps;
  const leftOut = withoutRanges([frames], withoutRanges([frames], statistics.leftOut));
  const maps = { ...recipe.maps, statistics: { ...statistics, leftOut } };
  return { ...recipe, maps, series: { ...recipe.series, frames } };
}

const wholeOf = ({ asked, shared, heading }: Plan): Sharing['whole'] => ({
  frames: asked.work.recipe.series.frames,
  shared,
  heading,
});

async function runTask(folder: JobFolder, plan: Plan, task: number, terminal: Terminal): Promise<void> {
  const { job, work, params } = plan.asked;
  const range = plan.tasks[task]?.range;
  if (!range) throw new FiducialError('bad-option', `${folder.path}: its job has no task ${task}.`);
  let [made, told] = [{ units: 0, notes: [] as unknown[] }, 0];
  const onProgress = (done: number, total: number): void => {
    terminal.onProgress?.(done, total);
    if (Date.now() - told < progressEveryMs) return;
    told = Date.now();
    // A disk that is full will stop the task by itself.
    try {
      folder.write(`${task}.progress`, done);
    } catch {
      told = Infinity;
    }
  };
  const finished = await runJob(
    {
      ...{ job, work: workOf(recipeOfTask(work.recipe, range)), params: job === 'reduce' ? { partial: true } : params },
      out: { file: folder.outOf(task, plan), overwrite: true },
      keeping: { resumes: true },
      sharing: { whole: wholeOf(plan), onFinished: (part) => (made = part) },
    },
    // The conflicts were judged for all the frames when the job was submitted, and the merge does so again.
    { ...terminal, onProgress, deviceIds: plan.deviceIds, allowed: [...noticeCodes], records: 'nothing' },
  );
  const notices = finished.notices.filter(({ code }) => code === 'device-failed');
  folder.write(`${task}.done`, { ...made, files: filesOf(finished), devices: finished.devices, notices });
}

/** Those of a virtual output lie in a folder of their own beside it, so that a later job's never take their place. */
async function withPartsInPlace<T>(folder: JobFolder, plan: Plan, merge: (files: string[]) => Promise<T>): Promise<T> {
  if (!plan.isVirtual) return merge(plan.tasks.map((_, task) => folder.partOf(task)));
  const lasting = `${targetOf(plan.out.file)}.parts-${plan.name.slice(plan.name.lastIndexOf('-') + 1)}`;
  const files = plan.tasks.map((_, task) => join(lasting, `${task}.h5`));
  try {
    writing(lasting, () => {
      mkdirSync(lasting, { recursive: true });
      files.forEach((file, task) => renameSync(folder.partOf(task), file));
    });
    return await merge(files);
  } catch (error) {
    files.forEach((file, task) => ifPossible(() => renameSync(file, folder.partOf(task))));
    ifPossible(() => rmdirSync(lasting));
    throw error;
  }
}

async function runMerge(folder: JobFolder, plan: Plan, terminal: Terminal): Promise<void> {
  const reports = plan.tasks.map(({ units }, task): TaskReport => {
    const report = folder.reportOf(task);
    if (report?.units === units) return report;
    const cause = report
      ? 'has found other frames than were there when it was submitted'
      : 'has not finished, or has lost its files';
    throw new FiducialError('cluster-failed', `Task ${task} ${cause}.`);
  });
  const { allowed, records, isVirtual } = plan;
  const merged = await withPartsInPlace(folder, plan, (files) => {
    const delegate: Sharing['delegate'] = (_work, identity) => {
      const objection = objectionTo(plan, identity);
      if (objection) throw new FiducialError('cluster-failed', `The tasks ${objection}, so their parts are not used.`);
      return reports.map((report, task) => ({ ...report, file: files[task] ?? '', isVirtual }));
    };
    return runJob(
      { ...plan.asked, out: plan.out, sharing: { whole: wholeOf(plan), delegate } },
      { ...terminal, allowed, records, deviceIds: ['cpu'] },
    );
  });
  const devices = new Map(reports.flatMap(({ devices }) => devices).map((each) => [each.id + each.name, each]));
  const notices = noticesOf(merged.notices, ...reports.map((report) => report.notices));
  const finished = { ...merged, devices: [...devices.values()], notices };
  folder.write('merge.done', { finished, records, modifiedMs: modifiedMsOf(plan, finished) });
  plan.tasks.forEach((_, task) => ifPossible(() => rmSync(folder.partOf(task))));
  if (folder.read('unwatched')) folder.discard();
}

/** Leaves its outcome in the folder, for whoever waits. */
export async function runStep(folder: JobFolder, step: Step, terminal: Terminal): Promise<void> {
  const plan = folder.read('plan');
  if (!plan) throw new FiducialError('unreadable-file', `${folder.path}: holds no plan of a job.`);
  // Slurm may start a step again by itself.
  folder.remove(`${step}.failed`);
  try {
    await (step === 'merge' ? runMerge(folder, plan, terminal) : runTask(folder, plan, step, terminal));
  } catch (error) {
    const failure = toFailure(error);
    try {
      if (failure.code !== 'cancelled') folder.write(`${step}.failed`, failure);
    } catch {
      // Slurm still tells that it failed, and the log why.
    }
    throw error;
  }
}
