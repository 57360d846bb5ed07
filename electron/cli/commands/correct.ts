import { Option, type Command } from 'commander';
import { deviceNames } from '../../core/base/devices.ts';
import { frameFormatOf } from '../../model/jobs.ts';
import { addLongJobOptions } from '../long-jobs.ts';
import { noticesAsJson } from '../messages.ts';
import { table } from '../output.ts';
import { perform } from '../perform.ts';
import { addCorrectionOptions, addSeriesOptions, edited, workFrom, type RecipeOptions } from '../recipe-options.ts';
import { addSaveOptions } from '../saving.ts';
import { describeWarp } from './warp.ts';

interface Options extends RecipeOptions {
  out: string;
  int32?: boolean;
  variance?: boolean;
  flags?: boolean;
  compress?: boolean;
  warp: boolean;
}

const mostFramesListed = 20;

function correct(files: string[], options: Options, command: Command): Promise<void> {
  const { int32, variance, flags, compress } = options;
  const base = workFrom(files, options);
  const given = edited(base, { warp: { ...base.recipe.warp, enabled: base.recipe.warp.enabled && options.warp } });
  return perform(
    command,
    { job: 'correct', given, params: { int32, variance, flags, compress, format: frameFormatOf(options.out) } },
    (written, { out, devices }) => {
      const { frames, warp } = written;
      const columns = ['index', 'valid', 'masked', 'error', 'saturated', 'min', 'max', 'sum'] as const;
      const rows = frames.slice(0, mostFramesListed).map((frame) => columns.map((column) => frame[column]));
      const lines = [
        ...table([[...columns], ...rows]),
        ...(frames.length > mostFramesListed ? ['… (--json lists every frame)'] : []),
        ...(warp ? describeWarp(warp) : []),
        `Wrote ${frames.length} frames to ${out}, computed on ${deviceNames(devices)}.`,
      ];
      return { json: { ...written, warp: warp && { ...warp, ...noticesAsJson(warp.notices) } }, lines };
    },
  );
}

export function addCorrect(program: Command): void {
  addLongJobOptions(addSaveOptions(addCorrectionOptions(addSeriesOptions(program.command('correct')))))
    .description('correct a series into an HDF5 file, or into TIFF or EDF files')
    .requiredOption('--out <file>', "an HDF5 file, or a name for each frame such as 'DIR/{name}-{index}.tif'")
    .option('--compress', 'compress the HDF5 file')
    .option('--variance', 'also write the variance')
    .option('--flags', 'also write why each pixel is invalid')
    .option('--no-warp', "leave out the recipe's warp")
    .addOption(new Option('--int32', 'write raw counts with INT32_MIN and INT32_MAX as markers').conflicts('variance'))
    .action(correct);
}
