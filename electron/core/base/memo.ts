import type { Input } from '../../model/input.ts';
import { fingerprint } from './files/inputs.ts';

/** Changes when the settings do, or when one of the files is replaced. */
export function keyOf(settings: unknown, ...inputs: (Input | null)[]): string {
  return JSON.stringify([settings, inputs.map((input) => input && [input, fingerprint(input.file)])]);
}

/** Remembers one result, for as long as the values that it depends on stay the same. */
export class Memo<T> {
  private last?: { dependencies: unknown[]; result: Promise<T> };

  /** Dependencies are compared by identity, so pass plain settings through JSON.stringify. */
  get(dependencies: unknown[], compute: () => T | Promise<T>): Promise<T> {
    const { last } = this;
    if (last?.dependencies.length === dependencies.length && dependencies.every((d, i) => d === last.dependencies[i])) {
      return last.result;
    }
    const entry = { dependencies, result: Promise.resolve().then(compute) };
    this.last = entry;
    // A failure is not kept: the file may be there next time.
    entry.result.catch(() => {
      if (this.last === entry) this.last = undefined;
    });
    return entry.result;
  }

  clear(): void {
    this.last = undefined;
  }
}
