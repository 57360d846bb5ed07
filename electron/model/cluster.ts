import { z } from 'zod';
import { pathSchema } from './input.ts';
import { jobNameSchema } from './jobs.ts';

/** Slurm's own limit is lower unless a site has raised it. */
export const mostTasks = 10_000;

/** How a job is given to Slurm. `options` are for sbatch, as they were typed. */
export const slurmChoiceSchema = z.object({
  tasks: z.int().min(1).max(mostTasks),
  options: z.string(),
  /** The parts stay, and the output leads to them. */
  isVirtual: z.boolean().optional(),
});
export type SlurmChoice = z.infer<typeof slurmChoiceSchema>;

/** A job that has not yet written its `file`, and can be carried on. */
export const unfinishedSchema = z.object({
  file: pathSchema,
  job: jobNameSchema,
  done: z.int(),
  frames: z.int(),
  isOnCluster: z.boolean(),
});
export type Unfinished = z.infer<typeof unfinishedSchema>;
