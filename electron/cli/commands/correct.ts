import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { writeCorrected, type Plane } from '../../core/correction/write-corrected.ts';
import { Preparer, type Prepared } from '../../core/recipe/preparer.ts';
import { isFloat } from '../../core/series/validity.ts';
import { planWarp } from '../../core/warp/plan-warp.ts';
import { interruptibly } from '../interruption.ts';
import { printResult, progressReporter, table, warn } from '../output.ts';
import { addCorrectionOptions, addSeriesOptions, recipeFrom, type RecipeOptions } from '../recipe-options.ts';
import { runOnDevices } from '../run-on-devices.ts';
import { addSaveOptions, startSaving } from '../saving.ts';
import { describeWarp } from './warp.ts';

interface Options extends RecipeOptions {
  out: string;
  int32?: boolean;
  variance?: boolean;
  flags?: boolean;
  warp: boolean;
}

const mostFramesListed = 20;

function int32Warnings({ recipe, series }: Prepared): string[] {
  const corrects = [recipe.dark, recipe.flat, recipe.solidAngle, recipe.polarization, recipe.beamPath].some(
    ({ enabled }) => enabled,
  );
  return [
    ...(corrects
      ? ['--int32 writes raw counts: dark, flat, solid angle, polarization and transmission are not applied.']
      : []),
    ...(isFloat(series.dtype) ? [`${series.source}: --int32 rounds its floats to the nearest integer.`] : []),
  ];
}

async function correct(files: string[], options: Options, command: Command): Promise<void> {
  const given = recipeFrom(files, options);
  const isWarped = given.recipe.warp.enabled && options.warp && !options.int32;
  const recipe = { ...given.recipe, warp: { ...given.recipe.warp, enabled: isWarped } };
  const prepared = await new Preparer().prepare(recipe, { asInt32: options.int32 });
  const warp = isWarped ? await planWarp(prepared) : undefined;
  const warnings = [
    ...given.warnings,
    ...prepared.series.warnings,
    ...prepared.warnings,
    ...(warp?.summary.warnings ?? []),
    ...(options.int32 ? int32Warnings(prepared) : []),
  ];
  warn(warnings);
  const save = await startSaving(command);

  const file = resolve(options.out);
  const planes: Plane[] = [options.int32 ? 'counts' : 'value'];
  if (options.variance) planes.push('variance');
  if (options.flags) planes.push('flags');
  const { result, devices } = await runOnDevices(command, (chosen) =>
    interruptibly((signal) =>
      writeCorrected(prepared, { file, planes, warp, devices: chosen, signal, onProgress: progressReporter() }),
    ),
  );

  const deviceNames = devices.map(({ name }) => name).join(', ');
  const flags = (['int32', 'variance', 'flags'] as const).filter((name) => options[name]).map((name) => `--${name}`);
  const { run, lines } = await save({ prepared, devices, results: { frames: result.frames.length }, flags });
  const columns = ['index', 'valid', 'masked', 'error', 'saturated', 'min', 'max', 'sum'] as const;
  const listed = result.frames.slice(0, mostFramesListed).map((frame) => columns.map((column) => frame[column]));
  printResult(command, { ...result, warp: warp?.summary, out: file, devices, run, warnings }, [
    ...table([[...columns], ...listed]),
    ...(result.frames.length > mostFramesListed ? ['… (--json lists every frame)'] : []),
    ...(warp ? describeWarp(warp.summary) : []),
    `Wrote ${result.frames.length} frames to ${file}, computed on ${deviceNames}.`,
    ...lines,
  ]);
}

export function addCorrect(program: Command): void {
  addSaveOptions(addCorrectionOptions(addSeriesOptions(program.command('correct'))))
    .description('correct a series into an HDF5 file')
    .requiredOption('--out <file>', 'the HDF5 file to write')
    .option('--variance', 'also write the variance')
    .option('--flags', 'also write why each pixel is invalid')
    .option('--no-warp', "leave out the recipe's warp")
    .addOption(new Option('--int32', 'write raw counts with INT32_MIN and INT32_MAX as markers').conflicts('variance'))
    .action(correct);
}
