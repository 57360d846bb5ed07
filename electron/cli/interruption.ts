const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Lets Ctrl-C cancel a job, so that it removes its partial output before the signal ends the process. */
export async function interruptibly<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (name: NodeJS.Signals): void => {
    controller.abort(name);
  };
  // Once only: a second Ctrl-C ends the process at once.
  for (const name of signals) process.once(name, interrupt);
  try {
    return await job(controller.signal);
  } finally {
    for (const name of signals) process.off(name, interrupt);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason as NodeJS.Signals);
  }
}
