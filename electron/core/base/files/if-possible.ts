// Apart from the errors' schemas, which the command's entry must not load.

/** Undefined if a system call fails, for a step that the work can do without. */
export function ifPossible<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall === undefined) throw error;
    return undefined;
  }
}
