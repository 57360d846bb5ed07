/** Runs off the main thread. The request's arrays must be left alone until `result` settles. */
export type NativeTask<Request, Result = undefined> = (
  request: Request,
  onProgress: (framesDone: number) => void,
) => { result: Promise<Result>; cancel: () => void };
