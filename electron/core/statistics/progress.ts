import type { JobOptions } from '../native/run-job.ts';

/** Lets the steps of a job report as one. Each call gives the options for the next step, of so many frames. */
export function inSteps<Job extends JobOptions>(job: Job, frames: number): (stepFrames: number) => Job {
  let next = 0;
  return (stepFrames) => {
    const start = (next += stepFrames) - stepFrames;
    return {
      ...job,
      onProgress: (done: number, total: number) =>
        job.onProgress?.(Math.min(frames, Math.floor(start + (stepFrames * done) / total)), frames),
    };
  };
}
