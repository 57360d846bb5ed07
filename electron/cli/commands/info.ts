import type { Command } from 'commander';
import type { Header } from '../../contract/series.ts';
import { Preparer } from '../../core/recipe/preparer.ts';
import { selectFrames } from '../../core/series/series.ts';
import { summarise } from '../../core/series/opener.ts';
import { printResult, table, warn } from '../output.ts';
import { addSeriesOptions, recipeFrom, type RecipeOptions } from '../recipe-options.ts';

function headerRows(header: Header): string[][] {
  return Object.entries<Header[keyof Header]>(header).flatMap(([name, entry]) => {
    if (!entry) return [];
    const value = 'unit' in entry ? `${Number(entry.value.toPrecision(10))} ${entry.unit}` : String(entry.value);
    return [[name, `${value} (${entry.source})`]];
  });
}

export function addInfo(program: Command): void {
  const command = addSeriesOptions(program.command('info')).description('describe a series and its invalid pixels');
  command.action(async (files: string[], options: RecipeOptions) => {
    const { recipe } = recipeFrom(files, options);
    const { series, survey, rules, warnings: recipeWarnings } = await new Preparer().prepare(recipe);
    const { indices, missing } = selectFrames(series, recipe.series.frames);
    const summary = summarise({ series, survey });
    const frames = indices.length + missing.length;
    const warnings = [...summary.warnings, ...recipeWarnings];
    warn(warnings);
    printResult(
      command,
      { ...summary, frames, missingFrames: missing, rules, warnings },
      table([
        ['series', summary.name + (summary.simulated ? ' (simulated)' : '')],
        ['format', summary.format],
        ['frames', missing.length > 0 ? `${frames}, of which ${missing.length} missing` : frames],
        ['shape', `${summary.rows} rows × ${summary.columns} columns, ${summary.dtype}`],
        ...(summary.model ? [['catalogue', summary.model]] : []),
        ...headerRows(summary.header),
        ...Object.entries(rules).map(([name, list]) => [name, list.join('; ') || 'no rule']),
      ]),
    );
  });
}
