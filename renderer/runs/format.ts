import type { InputState } from '../../electron/model/runs.ts';

export const markLabels: Record<InputState | 'damaged', string> = {
  unchanged: '',
  kept: '',
  touched: 'Input touched',
  changed: 'Input changed',
  missing: 'Input missing',
  damaged: 'Damaged',
};

const mapTitles: Partial<Record<string, string>> = { darkVariance: "Dark's variance", flatVariance: "Flat's variance" };
export const mapTitle = (name: string): string =>
  mapTitles[name] ?? name.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());

/** A date field's text as a time. Undefined while it is empty or half typed. */
export function timeOf(local: string): string | undefined {
  return /^\d{4}-/.test(local) && !Number.isNaN(Date.parse(local)) ? new Date(local).toISOString() : undefined;
}
