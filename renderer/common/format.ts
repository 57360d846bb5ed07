import { wholeFile, type Input } from '../../electron/model/input.ts';
import { nameOfInputs } from '../../electron/model/results/standing.ts';

/** Whole numbers keep every digit, grouped by thin spaces; others get `digits` significant ones. */
export function formatNumber(value: number | bigint, digits = 5): string {
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) {
    const text = value.toString();
    return /\d{5}/.test(text) ? text.replace(/\B(?=(\d{3})+$)/g, '\u202f') : text;
  }
  if (!Number.isFinite(value)) return String(value);
  const rounded = Number(value.toPrecision(digits));
  if (Math.abs(rounded) < 1e-3 || Math.abs(rounded) >= 1e9) return rounded.toExponential();
  return Number.isInteger(rounded) ? formatNumber(rounded) : String(rounded);
}

/** Short enough for an axis, with enough digits to tell neighbouring ticks apart. */
export function formatTick(tick: number): string {
  const short = Number(tick.toPrecision(10));
  return Math.abs(short) >= 1e6 ? short.toExponential().replace('+', '') : formatNumber(short, 10);
}

export const degrees = (radians: number): number => (radians * 180) / Math.PI;

export function counted(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** A file's name without its folder, and with its dataset if it has one. */
export const fileName = (input: Input | string): string =>
  nameOfInputs([typeof input === 'string' ? wholeFile(input) : input]);

const timeFormat = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'short' });

/** "2026-03-14 09:30" in local time, which reads the same in every country. */
export const when = (time: string | number): string => timeFormat.format(new Date(time));
