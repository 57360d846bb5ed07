import { InvalidArgumentError } from 'commander';
import { readTypedNumber } from '../contract/decimal.ts';
import type { Recipe, Shape } from '../contract/recipe.ts';
import { runNameSchema } from '../contract/runs.ts';
import { limits } from '../core/formats/format.ts';

export function numberFrom(least?: number, most?: number): (text: string) => number {
  return (text) => {
    const typed = readTypedNumber(text, { least, most });
    if ('problem' in typed) throw new InvalidArgumentError(typed.problem);
    return typed.value;
  };
}

export function frameRange(text: string): Recipe['series']['frames'] {
  const [, start, end] = /^(\d{0,9}):(\d{0,9})$/.exec(text.trim()) ?? [];
  if (start === undefined) throw new InvalidArgumentError('Write A:B for frames A to B-1, counted from 0.');
  return { start: Number(start), end: end ? Number(end) : null };
}

export function frameShape(text: string): Shape {
  const [, rows = 0, columns = 0] = (/^\s*(\d+)\s*,\s*(\d+)\s*$/.exec(text) ?? []).map(Number);
  if (rows * columns > 0 && rows * columns <= limits.pixelsPerFrame) return [rows, columns];
  throw new InvalidArgumentError(`Write ROWS,COLS, with 1 to ${limits.pixelsPerFrame} pixels in all.`);
}

export function runName(text: string): string {
  const name = runNameSchema.safeParse(text).data;
  if (name === undefined) throw new InvalidArgumentError('A name has 1 to 200 characters.');
  return name;
}
