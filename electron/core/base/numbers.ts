import { medianOf } from '../../model/median.ts';

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));
/** Math.hypot is ten times slower. */
export const norm = (a: number, b: number): number => Math.sqrt(a * a + b * b);

export function sumOf<T>(items: readonly T[], value: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += value(item);
  return sum;
}

export const meanOf = <T>(items: readonly T[], value: (item: T) => number): number =>
  sumOf(items, value) / items.length;
export const rmsOf = <T>(items: readonly T[], value: (item: T) => number): number =>
  Math.sqrt(meanOf(items, (item) => value(item) ** 2));

/** The value of the item in the middle. NaN if there are no items. */
export const middleOf = <T>(items: readonly T[], value: (item: T) => number): number =>
  medianOf(items.map(value), 'upper');

export function leastBy<T>(items: readonly T[], value: (item: T) => number): T | undefined {
  let [best, least]: [T | undefined, number] = [undefined, Infinity];
  for (const item of items) {
    const next = value(item);
    if (next < least) [best, least] = [item, next];
  }
  return best;
}

export function groupsOf<T>(items: readonly T[], key: (item: T) => number): [T, ...T[]][] {
  const groups = new Map<number, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([, group]) => group);
}
