import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { writeCorrected, type Plane } from '../../core/correction/write-corrected.ts';
import { Preparer, type Prepared } from '../../core/recipe/preparer.ts';
import { isFloat } from '../../core/series/validity.ts';
import { interruptibly } from '../interruption.ts';
import { printResult, progressReporter, table, warn } from '../output.ts';
import { addCorrectionOptions, addSeriesOptions, recipeFrom, type RecipeOptions } from '../recipe-options.ts';
import { runOnDevices } from '../run-on-devices.ts';
import { addSaveOptions, startSaving } from '../saving.ts';

interface Options extends RecipeOptions {
  out: string;
  int32?: boolean;
  variance?: boolean;
  flags?: boolean;
}

const mostFramesListed = 20;

function int32Warnings({ recipe, series }: Prepared): string[] {
  const corrects = [recipe.dark, recipe.flat, recipe.solidAngle, recipe.polarization].some(({ enabled }) => enabled);
  return [
    ...(corrects ? ['--int32 writes raw counts: dark, flat, solid angle and polarization are not applied.'] : []),
    ...(isFloat(series.dtype) ? [`${series.source}: --int32 rounds its floats to the nearest integer.`] : []),
  ];
}

async function correct(files: string[], options: Options, command: Command): Promise<void> {
  const given = recipeFrom(files, options);
  const prepared = await new Preparer().prepare(given.recipe, { asInt32: options.int32 });
  const warnings = [
    ...given.warnings,
    ...prepared.series.warnings,
    ...prepared.warnings,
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
      writeCorrected(prepared, { file, planes, devices: chosen, signal, onProgress: progressReporter() }),
    ),
  );

  const deviceNames = devices.map(({ name }) => name).join(', ');
  const flags = (['int32', 'variance', 'flags'] as const).filter((name) => options[name]).map((name) => `--${name}`);
  const { run, lines } = await save({ prepared, devices, results: { frames: result.frames.length }, flags });
  const columns = ['index', 'valid', 'masked', 'error', 'saturated', 'min', 'max', 'sum'] as const;
  const listed = result.frames.slice(0, mostFramesListed).map((frame) => columns.map((column) => frame[column]));
  printResult(command, { ...result, out: file, devices, run, warnings }, [
    ...table([[...columns], ...listed]),
    ...(result.frames.length > mostFramesListed ? ['… (--json lists every frame)'] : []),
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
    .addOption(new Option('--int32', 'write raw counts with INT32_MIN and INT32_MAX as markers').conflicts('variance'))
    .action(correct);
}
