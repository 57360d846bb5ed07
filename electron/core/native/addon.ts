import { createRequire } from 'node:module';

/** Runs off the main thread. The request's arrays must be left alone until `result` settles. */
export type Job<Request, Result = undefined> = (
  request: Request,
  onProgress: (framesDone: number) => void,
) => { result: Promise<Result>; cancel: () => void };

/** The native module. Each file in this folder declares the functions of one file in native/binding. */
export const addon: unknown = createRequire(import.meta.url)('#native');
