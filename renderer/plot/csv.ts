import { textCell } from '../../electron/model/text/csv.ts';
import { axisTitle, type PlotData, type PlotSeries } from './model.ts';

function numberCell(value: number | undefined, isTime = false): string {
  if (value === undefined || !Number.isFinite(value)) return '';
  return isTime ? new Date(value).toISOString() : String(value);
}

function haveSameX(a: PlotSeries, b: PlotSeries | undefined): boolean {
  return a.x.length === b?.x.length && Array.from(a.x).every((value, index) => value === b.x[index]);
}

/** A column for each series and for its σ, after one for x wherever that differs from the last. A gap is empty. */
export function plotAsCsv({ x, y, series }: PlotData): string {
  const columns = series.flatMap((one, index): { name: string; values: ArrayLike<number>; time?: boolean }[] => {
    const name = series.length > 1 ? `${one.name}: ${axisTitle(y)}` : axisTitle(y);
    return [
      ...(haveSameX(one, series[index - 1]) ? [] : [{ name: axisTitle(x), values: one.x, time: x.time }]),
      { name, values: one.y },
      ...(one.sigma ? [{ name: `sigma of ${name}`, values: one.sigma }] : []),
    ];
  });
  const length = Math.max(0, ...columns.map(({ values }) => values.length));
  const rows = Array.from({ length }, (_, row) => columns.map(({ values, time }) => numberCell(values[row], time)));
  return [columns.map(({ name }) => textCell(name)), ...rows].map((cells) => `${cells.join(',')}\n`).join('');
}
