import type { InputState, RunSummary } from '../../electron/model/runs.ts';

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

/** Of a run's map. A flat and a mask have none. */
export function mapUnit(name: string, { figures }: RunSummary): string | undefined {
  const ofDark = figures.darkMean?.unit ?? 'ADU';
  return name.startsWith('pedestal') ? 'ADU' : { dark: ofDark, darkVariance: `${ofDark}²` }[name];
}

/** A date field's text as a time. Undefined while it is empty or half typed. */
export function timeOf(local: string): string | undefined {
  return /^\d{4}-/.test(local) && !Number.isNaN(Date.parse(local)) ? new Date(local).toISOString() : undefined;
}
