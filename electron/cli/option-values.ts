import { InvalidArgumentError } from 'commander';
import { parseInput } from '../core/base/files/inputs.ts';
import { limits } from '../core/frames/formats/format.ts';
import type { Input } from '../model/input.ts';
import { noticeCodes, type NoticeCode } from '../model/notice.ts';
import type { Recipe, Shape } from '../model/recipe.ts';
import { runNameSchema } from '../model/runs.ts';
import { readTypedNumber } from '../model/text/decimal.ts';

export function numberFrom(least?: number, most?: number, whole = false): (text: string) => number {
  return (text) => {
    const typed = readTypedNumber(text, { least, most, whole });
    if ('problem' in typed) throw new InvalidArgumentError(typed.problem);
    return typed.value;
  };
}

export function wholeNumberFrom(least: number, most: number, advice: string): (text: string) => number {
  return (text) => {
    const typed = readTypedNumber(text, { least, most, whole: true });
    if ('problem' in typed) throw new InvalidArgumentError(advice);
    return typed.value;
  };
}

/** ROWS,COLS, each from 0 to `most`. */
export function rowsAndColumns(most: number, advice: string): (text: string) => Shape {
  return (text) => {
    const [rows, columns, ...more] = text.split(',').map(wholeNumberFrom(0, most, advice));
    if (rows === undefined || columns === undefined || more.length > 0) throw new InvalidArgumentError(advice);
    return [rows, columns];
  };
}

export function frameRange(text: string): Recipe['series']['frames'] {
  const [, start, end] = /^(\d{0,9}):(\d{0,9})$/.exec(text.trim()) ?? [];
  if (start === undefined) throw new InvalidArgumentError('Write A:B for frames A to B-1, counted from 0.');
  return { start: Number(start), end: end ? Number(end) : null };
}

export function frameShape(text: string): Shape {
  const advice = `Write ROWS,COLS, with 1 to ${limits.pixelsPerFrame} pixels in all.`;
  const [rows, columns] = rowsAndColumns(Infinity, advice)(text);
  if (rows * columns > 0 && rows * columns <= limits.pixelsPerFrame) return [rows, columns];
  throw new InvalidArgumentError(advice);
}

export function runName(text: string): string {
  const name = runNameSchema.safeParse(text).data;
  if (name === undefined) throw new InvalidArgumentError('A name has 1 to 200 characters.');
  return name;
}

/** Inputs are parsed here, at the edge, and are values from then on. */
export const inputFrom = (text: string): Input => parseInput(text);
export const moreInputs = (text: string, before: Input[] = []): Input[] => (before.push(parseInput(text)), before);
export const parseInputs = (texts: string[]): Input[] => texts.map(inputFrom);

export function conflictCodes(text: string, before: NoticeCode[] = []): NoticeCode[] {
  const codes = text.split(',').map((word) => noticeCodes.find((code) => code === word.trim().toLowerCase()));
  if (codes.every((code) => code !== undefined)) return [...before, ...codes];
  throw new InvalidArgumentError('Name the codes that the messages give, such as out-of-date.');
}
