import type { Command } from 'commander';
import { formatRecipe, recipeToJson } from '../../../core/base/files/recipe-file.ts';
import { amendmentsOf } from '../../../core/runs/amendments.ts';
import { isPlane } from '../../../core/runs/contents.ts';
import { checkInputs, inputNotices, placeOf, worstState } from '../../../core/runs/input-states.ts';
import { RunStore } from '../../../core/runs/store.ts';
import { FiducialError } from '../../../model/errors.ts';
import { noticesOf, warning } from '../../../model/notice.ts';
import { standingNotices, standingOf, standingTitles } from '../../../model/results/standing.ts';
import { describeAmendment } from '../../../model/run-amendments.ts';
import { figureNames, figureStyle, formatFigure } from '../../../model/run-figures.ts';
import { detectorLabel, withdrawalNotice, type RunSummary } from '../../../model/runs.ts';
import { textCell } from '../../../model/text/csv.ts';
import { numberFrom } from '../../option-values.ts';
import { printResult, table } from '../../output.ts';
import { addFilterOptions, filterOf, timeFrom } from './filters.ts';

const mostInputsListed = 20;

/** A name with a line break must not pass for a second run. */
export const oneLine = (text: string): string => text.replace(/[\n\t]/g, ' ');

export function runTable(runs: RunSummary[]): string[] {
  const rows = runs.map((run) => [
    run.id,
    ...[run.createdAt, run.name, run.series, detectorLabel(run), run.operator].map(oneLine),
    oneLine([...(run.withdrawnAt ? ['(withdrawn)'] : []), ...run.tags].join(', ')),
  ]);
  return table([['id', 'saved', 'name', 'series', 'detector', 'operator', 'tags'], ...rows]);
}

/** Figures are in metres and radians, as in the JSON. */
function runsAsCsv(runs: RunSummary[]): string[] {
  const texts = ['createdAt', 'name', 'series', 'detector', 'serialNumber', 'operator', 'notes'] as const;
  const names = figureNames(runs.map(({ figures }) => figures));
  const heading = ['id', ...texts, 'tags', ...names.flatMap((name) => [name, `${name}_sigma`])].map(textCell);
  const rows = runs.map((run) => [
    run.id,
    ...[...texts.map((key) => run[key] ?? ''), run.tags.join(', ')].map(textCell),
    ...names.flatMap((name) => [run.figures[name]?.value, run.figures[name]?.sigma]),
  ]);
  return [heading, ...rows].map((cells) => cells.join(','));
}

function figureText({ figures }: RunSummary, name: string): string | null {
  const figure = figures[name];
  return figure ? formatFigure(name, figure.value, figure.sigma, figure.unit) : null;
}

async function list(
  words: string[],
  options: { bin?: boolean; limit?: number; csv?: boolean },
  command: Command,
): Promise<void> {
  const limit = options.limit && Math.floor(options.limit);
  const { runs, total } = await new RunStore().search({ ...filterOf(command, words), inBin: options.bin, limit });
  const lines =
    total === 0 ? ['No runs.'] : [...runTable(runs), ...(total > runs.length ? [`${total - runs.length} more.`] : [])];
  printResult(command, { runs }, options.csv ? runsAsCsv(runs) : lines);
}

async function show(wanted: string, options: { deep?: boolean }, command: Command): Promise<void> {
  const store = new RunStore();
  const { run, snapshot, objects } = await store.find(wanted);
  const amendments = await amendmentsOf(store, run.id);
  const { recipe, header, dtype, frames, results } = snapshot;
  const inputs = await checkInputs(snapshot.inputs, options.deep ? Infinity : undefined);
  const notices = [
    ...(run.deletedAt ? [warning('in-bin', `Run ${run.id} is in the bin.`)] : []),
    ...noticesOf(withdrawalNotice(run)),
    ...inputNotices(inputs),
    ...standingNotices(results, recipe),
    ...snapshot.notices,
  ];
  const jobs = results.map((result) => {
    const { job, params, outputs, summary } = result;
    return { job, params, standing: standingOf(result, recipe).kind, outputs, summary };
  });
  const maps = objects.filter(isPlane).map(({ name, kind, sha256 }) => ({ name, dtype: kind, sha256 }));
  const { figures, ...facts } = run;
  const json = {
    ...run,
    header,
    dtype,
    frames,
    results: jobs.find(({ job }) => job === run.job)?.summary ?? {},
    jobs,
    amendments,
    maps,
    recipe: recipeToJson(recipe),
    inputs,
    inputState: worstState(inputs),
  };
  printResult(
    command,
    json,
    [
      ...table([
        ...Object.entries(facts).flatMap(([name, value]) =>
          String(value ?? '') ? [[name, oneLine(String(value))]] : [],
        ),
        ['maps', ['mask', ...maps.map(({ name }) => name)].join(', ')],
        ...jobs.map(({ job, standing }) => [`result of ${job}`, standingTitles[standing].toLowerCase()]),
        ...figureNames([figures]).map((name) => [name, figureText(run, name)]),
        ...amendments.map((each) => [each.at, oneLine(describeAmendment(each))]),
      ]),
      '',
      ...table([
        ['input', 'bytes', 'SHA-256', 'state'],
        ...inputs.slice(0, mostInputsListed).map((input) => [placeOf(input), input.size, input.sha256, input.state]),
      ]),
      ...(inputs.length > mostInputsListed ? ['… (--json lists every input)'] : []),
      '',
      formatRecipe(recipe).trimEnd(),
    ],
    notices,
  );
}

async function current(options: { at?: string }, command: Command): Promise<void> {
  const time = options.at ?? new Date().toISOString();
  const run = await new RunStore().currentAt(time, filterOf(command));
  if (!run) throw new FiducialError('no-such-run', `No such run had been saved by ${time}.`);
  printResult(command, { time, run }, runTable([run]));
}

async function drift(words: string[], options: { csv?: boolean }, command: Command): Promise<void> {
  const runs = (await new RunStore().history(filterOf(command, words))).reverse();
  const names = figureNames(runs.map(({ figures }) => figures));
  const rows = runs.map((run) => [run.id, run.createdAt, ...names.map((name) => figureText(run, name))]);
  const lines =
    runs.length > 0 ? table([['id', 'saved', ...names.map((name) => figureStyle(name).label)], ...rows]) : ['No runs.'];
  const points = runs.map(({ id, name, createdAt, figures }) => ({ id, name, createdAt, figures }));
  printResult(
    command,
    { detector: runs[0] ? detectorLabel(runs[0]) : null, runs: points },
    options.csv ? runsAsCsv(runs) : lines,
  );
}

export function addBrowsing(runs: Command): void {
  addFilterOptions(runs.command('list'))
    .description('list them, newest first')
    .argument('[words...]', 'words to find in names, notes, tags, series, detectors and operators')
    .option('--bin', 'list the deleted runs')
    .option('--limit <count>', 'only the newest so many', numberFrom(1, 1e9))
    .option('--csv', 'print them with their results as CSV')
    .action(list);
  runs
    .command('show')
    .description('show one with its results, inputs and recipe')
    .argument('<run>', 'its id, UUID or name')
    .option('--deep', 'compare the content of every input, however long')
    .action(show);
  addFilterOptions(runs.command('current'))
    .description("name a detector's last run at a time")
    .option('--at <time>', 'the time (default: now)', timeFrom('end'))
    .action(current);
  addFilterOptions(runs.command('drift'))
    .description("list one detector's results, oldest first")
    .argument('[words...]', 'as for list')
    .option('--csv', 'print them as CSV')
    .action(drift);
}
