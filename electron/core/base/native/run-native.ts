import { FiducialError } from '../../../model/errors.ts';
import type { NativeTask } from './task.ts';

export interface Control {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** Runs a native job over `frames` frames, and cancels it when the signal says so. */
export async function runNative<Request, Result>(
  job: NativeTask<Request, Result>,
  request: Request,
  { signal, onProgress, frames = 1 }: Control & { frames?: number } = {},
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
