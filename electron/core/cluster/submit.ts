// The job array for the tasks that are left, and the merge that depends on it.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { rangesOf } from '../../model/frame-ranges.ts';
import { writing } from '../base/files/system-errors.ts';
import type { JobFolder, Plan, Submitted } from './folder.ts';
import { sbatch, scancel, type SlurmJob } from './slurm.ts';
import { quoted, sbatchWords } from './words.ts';

/** A package's launcher also starts on a node that lacks the window's libraries. */
function commandWords(): string[] {
  if (basename(process.execPath) === 'fiducial-runtime') return [join(dirname(process.execPath), 'fiducial')];
  return [process.execPath, createRequire(import.meta.url).resolve('#cli')];
}

/** The nodes run this very program, whether it is a checkout or installed. All else is in the plan. */
function scriptOf(folder: JobFolder): string {
  const command = commandWords().map(quoted).join(' ');
  return [
    '#!/bin/sh',
    // sbatch looks for its own lines only up to the first command, so none can hide in a name below.
    'step=${1:-$SLURM_ARRAY_TASK_ID}',
    `folder=${quoted(folder.path)}`,
    'exec >>"$folder/$step.log" 2>&1',
    `ELECTRON_RUN_AS_NODE=1 exec ${command} cluster-step "$folder" "$step"`,
    '',
  ].join('\n');
}

/** For what Slurm itself says, as at a time limit. It has a way to write a per cent sign, but none for a backslash. */
function logOptions(folder: JobFolder, name: string): string[] {
  const log = folder.path.includes('\\') ? '/dev/null' : `${folder.path.replaceAll('%', '%%')}/${name}.log`;
  return [`--output=${log}`, '--open-mode=append'];
}

export const jobsOf = ({ array, merge }: Submitted): SlurmJob[] => [array, merge].filter((job) => job !== undefined);

export async function submit(folder: JobFolder, plan: Plan): Promise<Submitted> {
  const tasks = plan.tasks.flatMap((_, task) => (folder.reportOf(task) ? [] : task));
  for (const task of tasks) folder.remove(`${task}.done`, `${task}.failed`, `${task}.progress`);
  folder.remove('merge.done', 'merge.failed');
  writing(folder.script, () => writeFileSync(folder.script, scriptOf(folder)));

  const common = [...sbatchWords(plan.options), `--job-name=${plan.name}`];
  const submitted: Submitted = { tasks };
  try {
    if (tasks.length > 0) {
      const indices = rangesOf(tasks).map(({ start, end }) => (end - start > 1 ? `${start}-${end - 1}` : start));
      submitted.array = await sbatch([
        ...logOptions(folder, '%a'),
        ...common,
        `--array=${indices.join()}`,
        folder.script,
      ]);
      folder.write('submitted', submitted);
    }
    const after = submitted.array ? [`--dependency=afterok:${submitted.array.id}`, '--kill-on-invalid-dep=yes'] : [];
    submitted.merge = await sbatch([...logOptions(folder, 'merge'), ...common, ...after, folder.script, 'merge']);
    folder.write('submitted', submitted);
    return submitted;
  } catch (error) {
    await scancel(jobsOf(submitted)).catch(() => undefined);
    throw error;
  }
}
