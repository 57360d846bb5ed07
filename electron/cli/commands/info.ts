import type { Command } from 'commander';
import { setTimeout as sleep } from 'node:timers/promises';
import { summarise } from '../../core/correct/opening/opener.ts';
import { Preparer } from '../../core/correct/preparer.ts';
import { firstFrameStatistics } from '../../core/frames/first-frame.ts';
import { leadingStretch } from '../../core/frames/formats/stretches.ts';
import { catchUp } from '../../core/frames/series/follow.ts';
import { selectFrames, type Series } from '../../core/frames/series/series.ts';
import { listedValues, tableFor } from '../../core/frames/values/frame-values.ts';
import { toFailure } from '../../model/errors.ts';
import { extentOfValue, type FrameValue } from '../../model/frame-values.ts';
import type { Input } from '../../model/input.ts';
import type { Header } from '../../model/series.ts';
import { numberFrom } from '../option-values.ts';
import { printResult, table } from '../output.ts';
import { addSeriesOptions, settled, workFrom, type RecipeOptions } from '../recipe-options.ts';

const followEveryMs = 250;
const mostValuesListed = 10_000;

function headerRows(header: Header): string[][] {
  return Object.entries<Header[keyof Header]>(header).flatMap(([name, entry]) => {
    if (!entry) return [];
    if ('names' in entry) return [[name, `${entry.value}, from the top: ${entry.names.join(', ')} (${entry.source})`]];
    const value = 'unit' in entry ? `${Number(entry.value.toPrecision(10))} ${entry.unit}` : String(entry.value);
    return [[name, `${value} (${entry.source})`]];
  });
}

function valueRow(value: FrameValue): string[] {
  const ends = new Set(extentOfValue(value)?.map((end) => Number(end.toPrecision(10))));
  return [`value ${value.name}`, `${[...ends].join(' to ') || 'no number'} ${value.unit ?? ''}`.trim()];
}

function valueAsJson({ values, ...value }: FrameValue): object {
  const [min, max] = extentOfValue({ ...value, values }) ?? [];
  return { ...value, min, max, ...(values.length <= mostValuesListed && { values: [...values] }) };
}

/** Reports each new count of frames, until there has been none for a while. */
async function follow(series: Series, inputs: Input[], quietSeconds: number): Promise<void> {
  let [reported, lastChange] = [0, Date.now()];
  let failure: unknown;
  while (Date.now() - lastChange < quietSeconds * 1000) {
    if (series.frames !== reported) {
      console.error(`frames: ${series.frames}`);
      [reported, lastChange] = [series.frames, Date.now()];
    }
    await sleep(followEveryMs);
    try {
      failure = undefined;
      catchUp(series, inputs);
    } catch (error) {
      // The writer may be in the middle of a frame.
      if (toFailure(error).code === 'fault') throw error;
      failure = error;
    }
  }
  if (failure instanceof Error) throw failure;
}

export function addInfo(program: Command): void {
  const command = addSeriesOptions(program.command('info'))
    .description('describe a series and its invalid pixels')
    .option('--follow <seconds>', 'count frames as they are written, until none has come for this long', numberFrom(0));
  command.action(async (files: string[], options: RecipeOptions & { follow?: number }) => {
    const { recipe, notices: decided } = await settled(workFrom(files, options));
    const { series, recognised, validity, rules, notices: recipeNotices } = await new Preparer().prepare(recipe);
    if (options.follow) await follow(series, recipe.series.files, options.follow);
    const { plan, indices, missing } = selectFrames(series, recipe.series.frames);
    // Only decoding shows whether such a file is whole.
    if (plan.stretches.slice(0, 1).map(leadingStretch)[0]?.source.kind === 'encoded')
      await firstFrameStatistics(series, validity);
    const summary = summarise({ series, recognised });
    const frames = indices.length + missing.length;
    const notices = [...summary.notices, ...decided, ...recipeNotices];

    const values = listedValues({ series, inputs: recipe.series.files, table: tableFor(series, recipe.values.table) });

    printResult(
      command,
      { ...summary, frames, missingFrames: missing, rules, values: values.map(valueAsJson) },
      table([
        ['series', summary.name + (summary.simulated ? ' (simulated)' : '')],
        ['format', summary.format],
        ['frames', missing.length > 0 ? `${frames}, of which ${missing.length} missing` : frames],
        ['shape', `${summary.rows} rows × ${summary.columns} columns, ${summary.dtype}`],
        ...(summary.channels ? [['channels', summary.channels.join(', ')]] : []),
        ...(summary.model ? [['catalogue', summary.model]] : []),
        ...headerRows(summary.header),
        ...values.map(valueRow),
        ...Object.entries(rules).map(([name, list]) => [name, list.join('; ') || 'no rule']),
      ]),
      notices,
    );
  });
}
