import { readFileSync } from 'node:fs';

export function readArray<T>(file: string, Type: new (buffer: ArrayBuffer) => T): T {
  return new Type(new Uint8Array(readFileSync(file)).buffer);
}

/** The worst relative error of any element. It is infinite where only one side is NaN, or only one is zero. */
export function worstRelativeError(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  if (actual.length !== expected.length) return Infinity;
  let worst = 0;
  for (let i = 0; i < expected.length; i++) {
    if (actual[i] === expected[i] || (Number.isNaN(actual[i]) && Number.isNaN(expected[i]))) continue;
    const error = Math.abs(actual[i] / expected[i] - 1);
    worst = Math.max(worst, Number.isNaN(error) ? Infinity : error);
  }
  return worst;
}
