import { InvalidArgumentError, Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { deviceNames } from '../../core/base/devices.ts';
import type { Recipe } from '../../model/recipe.ts';
import { coordinate } from '../../model/recipe/basics.ts';
import { flagKernels, largestGridPitch, warpKernels } from '../../model/recipe/warp.ts';
import type { WarpSummary } from '../../model/summaries/warp.ts';
import { addLongJobOptions } from '../long-jobs.ts';
import { numberFrom } from '../option-values.ts';
import { perform } from '../perform.ts';
import { addCorrectionOptions, addSeriesOptions, edited, workFrom, type RecipeOptions } from '../recipe-options.ts';
import { addSaveOptions } from '../saving.ts';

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

const pitchFrom = (text: string): number => Math.max(numberFrom(0, largestGridPitch, true)(text), 1);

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

function warpSeries(files: string[], options: Options, command: Command): Promise<void> {
  const base = workFrom(files, options);
  const given = edited(base, { warp: settingsFrom(options, base.recipe.warp) });
  const poni = options.outPoni === undefined ? undefined : resolve(options.outPoni);
  return perform(command, { job: 'warp', given, poni }, (warped, { out, devices }) => ({
    json: { ...warped, poni },
    lines: [
      ...describeWarp(warped),
      `Wrote ${warped.frames.length} frames to ${out}, computed on ${deviceNames(devices)}.`,
      ...(poni ? [`Wrote their geometry to ${poni}.`] : []),
    ],
  }));
}

export function addWarp(program: Command): void {
  const shift = new Option('--shift <drow,dcol>', 'move the content by so many pixels, in place of a spline');
  addLongJobOptions(addSaveOptions(addCorrectionOptions(addSeriesOptions(program.command('warp')))))
    .description('correct a series and resample it onto ideal pixels')
    .requiredOption('--out <file>', 'the HDF5 file to write')
    .option('--out-poni <file>', 'also write the geometry of the warped images')
    .addOption(shift.argParser(shiftFrom).conflicts(['spline', 'rowDisplacement', 'columnDisplacement', 'project']))
    .option('--project', 'onto a plane normal to the beam')
    .option('--inverse', "from ideal pixels back to the detector's")
    .addOption(new Option('--kernel <name>', 'default: lanczos3').choices(warpKernels))
    .addOption(new Option('--flag-kernel <name>', 'how far flags spread; default: bilinear').choices(flagKernels))
    .option('--grid-pitch <pixels>', 'between exact source positions; default: 1', pitchFrom)
    .option('--keep-flux', "scale values by the ratio of the pixels' areas (default: unless a correction has)")
    .option('--no-keep-flux', 'keep a uniform image uniform instead')
    .action(warpSeries);
}
