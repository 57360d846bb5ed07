// Slurm's own programs. It does all the scheduling.
import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { FiducialError } from '../../model/errors.ts';
import { ifPossible } from '../base/files/if-possible.ts';

export interface SlurmJob {
  id: number;
  /** Where it is not the default one. */
  cluster?: string;
}

export function hasSlurm(): boolean {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.some((folder) => ifPossible(() => (accessSync(join(folder, 'sbatch'), constants.X_OK), true)));
}

function ask(program: string, args: string[]): Promise<string> {
  // A user's defaults for these two would hide jobs, or spare them.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(SQUEUE|SCANCEL)_/.test(name)));
  return new Promise((resolve, reject) => {
    execFile(program, args, { env, maxBuffer: 1 << 26 }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const said = error.code === 'ENOENT' ? `${program} is not on the PATH.` : stderr.trim() || error.message;
      reject(new FiducialError('cluster-failed', said.startsWith(program) ? said : `${program}: ${said}`));
    }).stdin?.end();
  });
}

/** `words` are the options, then the script with its arguments. */
export async function sbatch(words: string[]): Promise<SlurmJob> {
  const answer = await ask('sbatch', ['--parsable', ...words]);
  const [, id, cluster] = /^(\d+)(?:;(\S+))?$/m.exec(answer) ?? [];
  if (id === undefined) throw new FiducialError('cluster-failed', `sbatch named no job. It said: ${answer.trim()}`);
  return { id: Number(id), cluster };
}

const on = (jobs: SlurmJob[]): string[] => (jobs[0]?.cluster ? [`--clusters=${jobs[0].cluster}`] : []);

export async function scancel(jobs: SlurmJob[]): Promise<void> {
  if (jobs.length > 0) await ask('scancel', [...on(jobs), '--quiet', ...jobs.map(({ id }) => String(id))]);
}

export interface Queued {
  id: number;
  /** Its place in the array, if it has one. */
  task?: number;
  state: string;
  reason: string;
}

const endStates = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)/;

export const hasEnded = ({ state }: Queued): boolean => endStates.test(state);

/** Slurm forgets a job some minutes after its end, and may give its number to another. So the name is asked for too. */
export async function squeue(jobs: SlurmJob[], name: string): Promise<Queued[]> {
  if (jobs.length === 0) return [];
  const options = ['--noheader', '--all', '--array', '--states=all', `--name=${name}`, '--format=%F %K %T %r'];
  const lines = (await ask('squeue', [...on(jobs), ...options])).split('\n');
  return lines.flatMap((line) => {
    const [id, task, state = '', ...reason] = line.split(' ');
    const queued = {
      id: Number(id),
      task: /^\d+$/.test(task ?? '') ? Number(task) : undefined,
      state,
      reason: reason.join(' '),
    };
    return jobs.some((job) => job.id === queued.id) ? queued : [];
  });
}
