import { formatNumber } from './format.ts';

/** Objections for the two fields of a range, whose ends must not pass one another. */
export const below =
  (end: number, name: string) =>
  (value: number): string | false =>
    value >= end && `It must be below the ${name}, ${formatNumber(end, 7)}.`;

export const above =
  (end: number, name: string) =>
  (value: number): string | false =>
    value <= end && `It must be above the ${name}, ${formatNumber(end, 7)}.`;
