import { FiducialError } from '../../contract/errors.ts';
import type { Job } from './module.ts';

export interface JobOptions {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** Runs a native job over `frames` frames, and cancels it when the signal says so. */
export async function runJob<Request, Result>(
  job: Job<Request, Result>,
  request: Request,
  { signal, onProgress, frames = 1 }: JobOptions & { frames?: number } = {},
): Promise<Result> {
  if (signal?.aborted) throw new FiducialError('cancelled', 'The job was cancelled.');
  const { result, cancel } = job(request, (done) => onProgress?.(done, frames));
  signal?.addEventListener('abort', cancel);
  try {
    return await result;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}
