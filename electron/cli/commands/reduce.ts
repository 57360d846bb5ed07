import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { framesIn } from '../../contract/frame-ranges.ts';
import type { Report } from '../../contract/map-results.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { FrameRange } from '../../contract/recipe/maps.ts';
import { mapsForOtherSeries } from '../../contract/use-maps.ts';
import { writeProduct } from '../../core/maps/product.ts';
import { Preparer, type Prepared } from '../../core/recipe/preparer.ts';
import { selectFrames } from '../../core/series/series.ts';
import type { DeviceJob, Gathered } from '../../core/statistics/gather.ts';
import { writePartial } from '../../core/statistics/partials.ts';
import { deriveStatistics, reduceSeries } from '../../core/statistics/reduce.ts';
import { frameList, reportLines } from '../deriving.ts';
import { interruptibly } from '../interruption.ts';
import { numberFrom } from '../option-values.ts';
import { printResult, progressReporter, warn } from '../output.ts';
import { addCorrectionOptions, addSeriesOptions, recipeFrom, type RecipeOptions } from '../recipe-options.ts';
import { runOnDevices } from '../run-on-devices.ts';
import { addSaveOptions, startSaving } from '../saving.ts';

interface Options extends RecipeOptions {
  out: string;
  median?: boolean;
  clip?: number;
  partial?: boolean;
  leaveOut?: FrameRange[];
  intensities?: boolean;
}

interface Outcome extends Pick<Gathered, 'shares' | 'warnings'> {
  frames: number;
  report?: Report;
}

function withStatistics(recipe: Recipe, hasNewFiles: boolean, options: Options): Recipe {
  const maps = hasNewFiles ? mapsForOtherSeries(recipe) : recipe.maps;
  const base = maps.statistics;
  const statistics = {
    leftOut: options.leaveOut ?? base.leftOut,
    // Neither can be merged, so a partial takes neither from the recipe.
    median: !options.partial && (options.median ?? base.median),
    clip: options.partial ? null : (options.clip ?? base.clip),
  };
  return { ...recipe, maps: { ...maps, statistics } };
}

async function write(file: string, prepared: Prepared, options: Options, job: DeviceJob): Promise<Outcome> {
  if (options.partial) {
    const reduced = await reduceSeries(prepared, job);
    await writePartial(file, prepared, reduced);
    return { frames: framesIn(reduced.used), shares: reduced.shares, warnings: reduced.warnings };
  }
  const product = await deriveStatistics(prepared, job, options.intensities);
  const report = await writeProduct(file, product);
  return { frames: report.framesUsed.series ?? 0, shares: product.shares, warnings: report.warnings, report };
}

async function reduce(files: string[], options: Options, command: Command): Promise<void> {
  const given = recipeFrom(files, options);
  const prepared = await new Preparer().prepare(withStatistics(given.recipe, files.length > 0, options));
  const { missing } = selectFrames(prepared.series, prepared.recipe.series.frames);
  const warnings = [...given.warnings, ...prepared.series.warnings, ...prepared.warnings];
  warn(warnings);
  const save = await startSaving(command);
  const file = resolve(options.out);
  const { result, devices } = await runOnDevices(command, (chosen) =>
    interruptibly((signal) =>
      write(file, prepared, options, { devices: chosen, signal, onProgress: progressReporter() }),
    ),
  );
  const { frames, report, shares } = result;
  warn(result.warnings);
  const flags = (['partial', 'intensities'] as const).filter((flag) => options[flag]).map((flag) => `--${flag}`);
  const { run, lines } = await save({ prepared, devices, results: report ?? { frames }, flags });
  const json = {
    ...{ ...report, frames, out: file, devices, run, warnings: [...warnings, ...result.warnings] },
    missingFrames: missing,
    shares: shares.map((share, i) => ({ device: devices[i]?.id, ...share })),
  };
  const names = devices.filter((_, i) => shares[i]?.failure === undefined).map(({ name }) => name);
  printResult(command, json, [
    ...(report ? reportLines(report) : []),
    `Wrote ${report ? 'the statistics' : 'a partial'} of ${frames} frames to ${file}, computed on ${names.join(', ')}.`,
    ...lines,
  ]);
}

export function addReduce(program: Command): void {
  const command = addCorrectionOptions(addSeriesOptions(program.command('reduce')))
    .description("each pixel's statistics over a series")
    .requiredOption('--out <file>', 'the HDF5 file to write')
    .option('--median', 'also the exact median')
    .option(
      '--clip <sigma>',
      'also the mean of the samples within so many robust σ of the median',
      numberFrom(0.1, 1000),
    )
    .option('--leave-out <frames>', 'such as 0:120,517', frameList)
    .option('--intensities', "also each frame's mean raw count")
    .addOption(new Option('--partial', 'write sums for merge').conflicts(['median', 'clip', 'intensities']));
  addSaveOptions(command).action(reduce);
}
