import { InvalidArgumentError, Option, type Command } from 'commander';
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { readTypedNumber } from '../../contract/decimal.ts';
import type { Recipe } from '../../contract/recipe.ts';
import { coordinate } from '../../contract/recipe/basics.ts';
import { flagKernels, largestGridPitch, warpKernels } from '../../contract/recipe/warp.ts';
import type { WarpSummary } from '../../contract/warp.ts';
import { writeCorrected } from '../../core/correction/write-corrected.ts';
import { publish } from '../../core/files/publish.ts';
import { formatPoni } from '../../core/formats/poni-writer.ts';
import { Preparer } from '../../core/recipe/preparer.ts';
import { shapeOf } from '../../core/series/series.ts';
import { planWarp } from '../../core/warp/plan-warp.ts';
import { interruptibly } from '../interruption.ts';
import { numberFrom } from '../option-values.ts';
import { needs } from '../options/flags.ts';
import { printResult, progressReporter, warn } from '../output.ts';
import { addCorrectionOptions, addSeriesOptions, recipeFrom, type RecipeOptions } from '../recipe-options.ts';
import { runOnDevices } from '../run-on-devices.ts';
import { addSaveOptions, startSaving } from '../saving.ts';

interface Options extends RecipeOptions, Partial<Omit<Recipe['warp'], 'enabled'>> {
  out: string;
  outPoni?: string;
}

function shiftFrom(text: string): [number, number] {
  const [rows, columns, ...more] = text.split(',').map(numberFrom());
  const isNear = [rows, columns].every((shift) => coordinate.safeParse(shift).success);
  if (rows !== undefined && columns !== undefined && more.length === 0 && isNear) return [rows, columns];
  throw new InvalidArgumentError('Write DROW,DCOL in pixels, with decimal points.');
}

function pitchFrom(text: string): number {
  const typed = readTypedNumber(text, { least: 0, most: largestGridPitch, whole: true });
  if ('problem' in typed) throw new InvalidArgumentError(typed.problem);
  return Math.max(typed.value, 1);
}

function settingsFrom(options: Options, base: Recipe['warp']): Recipe['warp'] {
  const namesMapping = [options.spline, options.rowDisplacement, options.columnDisplacement, options.project].some(
    Boolean,
  );
  const {
    kernel = base.kernel,
    flagKernel = base.flagKernel,
    gridPitch = base.gridPitch,
    shift = namesMapping ? null : base.shift,
    project = base.project,
    inverse = base.inverse,
    keepFlux = base.keepFlux,
  } = options;
  return { enabled: true, kernel, flagKernel, gridPitch, shift, project, inverse, keepFlux };
}

export function describeWarp({
  kernel,
  mappings,
  gridPitch,
  maxPositionErrorPixels,
  pixelsWithoutData,
}: WarpSummary): string[] {
  const grid =
    gridPitch === 1
      ? 'exact'
      : `at most ${maxPositionErrorPixels.toPrecision(2)} px off, with a grid pitch of ${gridPitch}`;
  return [
    `Warped by the ${mappings.join(' and the ')}, with the ${kernel} kernel.`,
    `Source positions are ${grid}. The kernel leaves the image at ${pixelsWithoutData} pixels of each frame.`,
  ];
}

async function warpSeries(files: string[], options: Options, command: Command): Promise<void> {
  const given = recipeFrom(files, options);
  const prepared = await new Preparer().prepare({ ...given.recipe, warp: settingsFrom(options, given.recipe.warp) });
  const warp = await planWarp(prepared);
  const { geometry } = warp.summary;
  if (options.outPoni !== undefined && !geometry)
    throw needs('--out-poni', 'a geometry (--poni) and warped pixels that lie on a regular grid');
  const warnings = [...given.warnings, ...prepared.series.warnings, ...prepared.warnings, ...warp.summary.warnings];
  warn(warnings);
  const save = await startSaving(command);

  const file = resolve(options.out);
  const { result, devices } = await runOnDevices(command, (chosen) =>
    interruptibly((signal) =>
      writeCorrected(prepared, {
        file,
        planes: ['value', 'variance', 'flags'],
        warp,
        devices: chosen,
        signal,
        onProgress: progressReporter(),
      }),
    ),
  );
  const poni = options.outPoni === undefined ? undefined : resolve(options.outPoni);
  if (poni && geometry) {
    const text = formatPoni(geometry, shapeOf(prepared.series), 'Written by Fiducial for warped images');
    const inputs = [...prepared.files, geometry.source, file];
    await publish([{ path: poni, write: (temporary) => writeFile(temporary, text) }], { overwrite: true, inputs });
  }

  const { run, lines } = await save({ prepared, devices, results: { frames: result.frames.length, ...warp.summary } });
  printResult(command, { ...result, ...warp.summary, out: file, poni, devices, run, warnings }, [
    ...describeWarp(warp.summary),
    `Wrote ${result.frames.length} frames to ${file}, computed on ${devices.map(({ name }) => name).join(', ')}.`,
    ...(poni ? [`Wrote their geometry to ${poni}.`] : []),
    ...lines,
  ]);
}

export function addWarp(program: Command): void {
  const shift = new Option('--shift <drow,dcol>', 'move the content by so many pixels, in place of a spline');
  addSaveOptions(addCorrectionOptions(addSeriesOptions(program.command('warp'))))
    .description('correct a series and resample it onto ideal pixels')
    .requiredOption('--out <file>', 'the HDF5 file to write')
    .option('--out-poni <file>', 'also write the geometry of the warped images')
    .addOption(shift.argParser(shiftFrom).conflicts(['spline', 'rowDisplacement', 'columnDisplacement', 'project']))
    .option('--project', 'onto a plane normal to the beam')
    .option('--inverse', "from ideal pixels back to the detector's")
    .addOption(new Option('--kernel <name>', 'default: lanczos3').choices(warpKernels))
    .addOption(new Option('--flag-kernel <name>', 'how far flags spread; default: bilinear').choices(flagKernels))
    .option('--grid-pitch <pixels>', 'between exact source positions; default: 1', pitchFrom)
    .option('--keep-flux', "scale values by the ratio of the pixels' areas (the default)")
    .option('--no-keep-flux', 'keep a uniform image uniform instead')
    .action(warpSeries);
}
