// The flags of the jobs that can be carried on, and shared out on a cluster.
import { InvalidArgumentError, type Command } from 'commander';
import { JobFolder, type Step } from '../core/cluster/folder.ts';
import { runStep } from '../core/cluster/steps.ts';
import type { Keeping } from '../core/parts/job-parts.ts';
import { mostTasks, type SlurmChoice } from '../model/cluster.ts';
import { FiducialError } from '../model/errors.ts';
import { interruptibly } from './interruption.ts';
import { numberFrom } from './option-values.ts';
import { needs } from './options/flags.ts';
import { progressReporter, warn } from './output.ts';

interface Options {
  resume?: boolean;
  slurm?: number;
  sbatch?: string;
  wait?: boolean;
  virtual?: boolean;
  save?: string;
  follow?: number;
}

export function addLongJobOptions(command: Command): Command {
  return command
    .option('--resume', 'carry on from what an interrupted run of the same job left')
    .option('--slurm <tasks>', 'run as a Slurm array of so many tasks, with a merge', numberFrom(1, mostTasks, true))
    .option('--sbatch <options>', "for sbatch, such as '--partition=gpu --time=30'")
    .option('--virtual', "keep the tasks' outputs, and join them as a virtual dataset")
    .option('--no-wait', 'end once Slurm has the job');
}

/** Nothing for a command that lacks those flags. */
export function longJobOf(
  command: Command,
  out: string,
): { keeping?: Keeping; slurm?: SlurmChoice & { waits: boolean } } {
  const { resume, slurm: tasks, sbatch, wait: waits, virtual: isVirtual, save, follow } = command.opts<Options>();
  if (waits === undefined) return {};
  const ofCluster = sbatch !== undefined ? '--sbatch' : isVirtual ? '--virtual' : !waits && '--no-wait';
  if (tasks === undefined && ofCluster) throw needs(ofCluster, '--slurm');
  if (resume && follow !== undefined) throw needs('--resume', 'a series that is complete, without --follow');
  if (!waits && save !== undefined)
    throw new FiducialError('bad-option', '--save needs the result, so it cannot go with --no-wait.');
  if (resume && tasks === undefined && JobFolder.of(out).read('plan'))
    throw new FiducialError('bad-option', `${out}: its interrupted job ran on a cluster. Give --slurm to carry it on.`);
  return {
    keeping: { resumes: resume, readsSinceMs: Date.now() },
    slurm: tasks === undefined ? undefined : { tasks, options: sbatch ?? '', isVirtual, waits },
  };
}

function stepFrom(text: string): Step {
  if (/^(merge|\d+)$/.test(text)) return text === 'merge' ? text : Number(text);
  throw new InvalidArgumentError("It must be a task's number, or merge.");
}

/** What the batch script runs. */
export function addClusterStep(program: Command): void {
  program
    .command('cluster-step', { hidden: true })
    .argument('<folder>')
    .argument('<step>', '', stepFrom)
    .action((folder: string, step: Step) =>
      interruptibly((signal) =>
        runStep(new JobFolder(folder), step, {
          signal,
          onProgress: progressReporter(),
          onNotice: (each) => warn([each]),
        }),
      ),
    );
}
