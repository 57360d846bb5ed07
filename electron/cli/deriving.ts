import { InvalidArgumentError, type Command } from 'commander';
import { resolve } from 'node:path';
import { defectReasons } from '../contract/defects.ts';
import { FiducialError } from '../contract/errors.ts';
import { formatRanges, parseRanges, rangesAdvice, rangesOf } from '../contract/frame-ranges.ts';
import type { Estimate, Report } from '../contract/map-results.ts';
import type { Recipe } from '../contract/recipe.ts';
import type { Deriving, FrameRange, Levels, Source } from '../contract/recipe/maps.ts';
import { recipeUsing } from '../contract/use-maps.ts';
import { writeProduct, type Product } from '../core/maps/product.ts';
import { mapInputs } from '../core/recipe/map-inputs.ts';
import { Preparer } from '../core/recipe/preparer.ts';
import { withAbsolutePaths } from '../core/recipe/recipe-file.ts';
import type { DeviceJob } from '../core/statistics/gather.ts';
import { interruptibly } from './interruption.ts';
import { numberFrom } from './option-values.ts';
import { needs } from './options/flags.ts';
import { withReadFlags } from './options/reading.ts';
import { seriesFlags } from './options/series.ts';
import { printResult, progressReporter, table, warn } from './output.ts';
import { recipeFrom, type RecipeOptions } from './recipe-options.ts';
import { runOnDevices } from './run-on-devices.ts';
import { addSaveOptions, startSaving } from './saving.ts';

export type DerivingOptions = RecipeOptions & { out: string };
export type LevelOptions = Partial<Pick<Levels, 'exposures'>> & { framesEach?: number };

export function frameList(text: string): FrameRange[] {
  const ranges = parseRanges(text);
  if (!ranges) throw new InvalidArgumentError(rangesAdvice);
  return ranges;
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Write a whole number above 0.');
  return Number(text);
}

/** What the commands that derive maps from raw frames have in common. */
export function addDerivingOptions(command: Command): Command {
  command
    .requiredOption('--out <file>', 'the HDF5 file to write')
    .option('--recipe <file>', 'repeat what the window saved; files and flags override it');
  seriesFlags.add(command);
  return addSaveOptions(command);
}

export function addLevelOptions(command: Command): Command {
  return command
    .option('--exposures <s,s,...>', "one for each level (default the headers')", (text) =>
      text.split(',').map(numberFrom(0)),
    )
    .option('--frames-each <count>', 'take the inputs as one series, with so many frames at each level', wholeNumber);
}

/** New files do not inherit the old ones' frame numbers or exposures. */
export function sourceFrom(
  base: Source,
  files: string[] | undefined,
  frames?: Source['frames'],
  leftOut?: FrameRange[],
): Source {
  const kept = files ? { files, frames: null, leftOut: [] } : base;
  return { files: kept.files, frames: frames ?? kept.frames, leftOut: leftOut ?? kept.leftOut };
}

export function levelsFrom(base: Levels, files: string[] | undefined, options: LevelOptions): Levels {
  const kept = files?.length ? { files, framesEach: null, exposures: [] } : base;
  return {
    files: kept.files,
    framesEach: options.framesEach ?? kept.framesEach,
    exposures: options.exposures ?? kept.exposures,
  };
}

export function refuseFrameRange({ frames }: DerivingOptions): void {
  if (frames) throw new FiducialError('bad-option', '--frames is for one series, and this command takes several.');
}

/** `files` become the recipe's series, unless a recipe file gives one. */
export function derivingRecipe(
  files: { given?: string[]; flag: string },
  options: DerivingOptions,
  change: (base: Deriving) => Partial<Deriving>,
): Recipe {
  const hasRecipe = options.recipe !== undefined;
  if (!hasRecipe && !files.given?.length) throw needs('This command', `${files.flag} or --recipe`);
  const { recipe } = recipeFrom(hasRecipe ? [] : (files.given ?? []), {
    ...options,
    frames: undefined,
    mask: undefined,
  });
  const maps = { ...recipe.maps, mask: options.mask ?? recipe.maps.mask, ...change(recipe.maps) };
  const isSource = ([field, part]: (string | number)[]): boolean =>
    field === 'maps' && part !== 'mask' && part !== 'results';
  const read = mapInputs({ ...recipe, maps }, (input, path) =>
    isSource(path) ? withReadFlags([input], options).join() : input,
  );
  return withAbsolutePaths(read, process.cwd());
}

const short = (value: number | null, digits = 6): number | null => value && Number(value.toPrecision(digits));
const estimate = (name: string, { value, sigma }: Estimate, unit: string, scale = 1): string =>
  `${name}: ${short(scale * value, 5)} ± ${short(scale * sigma, 2)} ${unit}`;

export function reportLines({ maps, defects, transfer, wrongGain }: Report): string[] {
  const rows = Object.entries(maps)
    .filter(([, { pixels }]) => pixels > 0)
    .map(([name, map]) => [name, ...[map.median, map.spread, map.min, map.max].map((value) => short(value)), map.unit]);
  const lines = table([['map', 'median', 'robust σ', 'min', 'max', 'unit'], ...rows]);
  if (defects) {
    const { total, reasons, badRows, badColumns } = defects;
    lines.push(`Defects: ${total} (${defectReasons.map((reason) => `${reason} ${reasons[reason]}`).join(', ')})`);
    if (badRows.length > 0) lines.push(`Bad rows: ${formatRanges(rangesOf(badRows))}`);
    if (badColumns.length > 0) lines.push(`Bad columns: ${formatRanges(rangesOf(badColumns))}`);
  }
  for (const [stage, count] of Object.entries(wrongGain ?? {}))
    lines.push(`${stage}: ${count} wrong-gain samples left out`);
  if (transfer) {
    lines.push(estimate('Gain', transfer.gain, 'ADU a photon'), estimate('Read noise', transfer.readNoise, 'ADU'));
    if (transfer.fullWell) lines.push(estimate('Full well', transfer.fullWell, 'ADU'));
    lines.push(estimate('Non-linearity', transfer.nonLinearity, `%, from the ${transfer.linearityFrom}`, 100));
  }
  return lines;
}

export async function runDerivation(
  command: Command,
  recipe: Recipe,
  derive: (recipe: Recipe, job: DeviceJob) => Promise<Product>,
): Promise<void> {
  const save = await startSaving(command);
  const options = command.opts<DerivingOptions & { save?: string }>();
  const file = resolve(options.out);
  const { result, devices } = await runOnDevices(command, (chosen) =>
    interruptibly(async (signal) => {
      const product = await derive(recipe, { devices: chosen, signal, onProgress: progressReporter() });
      return { report: await writeProduct(file, product), inputs: product.files };
    }),
  );
  const { report, inputs } = result;
  warn(report.warnings);
  const saved =
    options.save === undefined
      ? undefined
      : await save({
          prepared: await new Preparer().prepare(recipeUsing(recipe, file, report)),
          devices,
          results: report,
          inputs,
        });
  printResult(command, { ...report, out: file, devices, run: saved?.run }, [
    ...reportLines(report),
    `Wrote ${file}, computed on ${devices.map(({ name }) => name).join(', ')}.`,
    ...(saved?.lines ?? []),
  ]);
}
