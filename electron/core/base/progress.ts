import type { Control } from './native/run-native.ts';

/** Lets the steps of a job report as one. Each call gives the options for the next step, of so many frames. */
export function inSteps<Reporting extends Control>(
  context: Reporting,
  frames: number,
): (stepFrames: number) => Reporting {
  let next = 0;
  return (stepFrames) => {
    const start = (next += stepFrames) - stepFrames;
    return {
      ...context,
      onProgress: (done: number, total: number) =>
        context.onProgress?.(Math.min(frames, Math.floor(start + (stepFrames * done) / total)), frames),
    };
  };
}
