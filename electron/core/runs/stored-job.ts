// Release 0.1 kept a run's job as its name, its flags and what it printed, with no digests.
import { z } from 'zod';
import { jobNameSchema } from '../../model/jobs.ts';
import { resultOf, withResult, type Work } from '../../model/results/work.ts';
import { assumedResult } from '../base/files/recipe-version-1.ts';

const storedSchema = z.object({ results: z.record(z.string(), z.unknown()), flags: z.array(z.string()) });

/** The work with that job as one of its results. A later run has its results already, and stays as it is. */
export function withStoredJob(work: Work, name: string | null, details: string): Work {
  const { data: job } = jobNameSchema.safeParse(name);
  const { data: stored } = storedSchema.safeParse(JSON.parse(details));
  if (!job || !stored) return work;
  const params = Object.fromEntries(stored.flags.map((flag) => [flag.replace(/^--/, ''), true]));
  // Statistics in the recipe were the window's, and not the command's.
  const known = (job === 'reduce' ? undefined : resultOf(work, job)) ?? assumedResult(job, work.recipe);
  // The command saved the very recipe that its job had read.
  return withResult(work, { ...known, params, summary: stored.results, isBasisAssumed: undefined });
}
