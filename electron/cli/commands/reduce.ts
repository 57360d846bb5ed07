import { Option, type Command } from 'commander';
import { deviceNames } from '../../core/base/devices.ts';
import type { FrameRange } from '../../model/recipe/maps.ts';
import { onOtherSeries } from '../../model/results/work.ts';
import { frameList, reportLines } from '../deriving.ts';
import { addLongJobOptions } from '../long-jobs.ts';
import { numberFrom } from '../option-values.ts';
import { perform } from '../perform.ts';
import {
  addCorrectionOptions,
  addSeriesOptions,
  edited,
  workFrom,
  type Given,
  type RecipeOptions,
} from '../recipe-options.ts';
import { addSaveOptions } from '../saving.ts';

interface Options extends RecipeOptions {
  out: string;
  median?: boolean;
  clip?: number;
  partial?: boolean;
  leaveOut?: FrameRange[];
  intensities?: boolean;
  keepBiased?: boolean;
}

function withStatistics(base: Given, hasNewFiles: boolean, options: Options): Given {
  const given = hasNewFiles ? { ...base, ...onOtherSeries(base, base.recipe.series) } : base;
  const { maps } = given.recipe;
  const statistics = {
    leftOut: options.leaveOut ?? maps.statistics.leftOut,
    // Neither can be merged, so a partial takes neither from the recipe.
    median: !options.partial && (options.median ?? maps.statistics.median),
    clip: options.partial ? null : (options.clip ?? maps.statistics.clip),
  };
  return edited(given, { maps: { ...maps, statistics }, keepsBiased: options.keepBiased ?? given.recipe.keepsBiased });
}

function reduce(files: string[], options: Options, command: Command): Promise<void> {
  const given = withStatistics(workFrom(files, options), files.length > 0, options);
  const params = { partial: options.partial, intensities: options.intensities };
  return perform(
    command,
    { job: 'reduce', given, params },
    ({ report, frames, missingFrames, shares }, { out, devices }) => {
      const working = deviceNames(devices.filter((_, i) => shares[i]?.failure === undefined));
      return {
        json: {
          ...report,
          frames,
          missingFrames,
          shares: shares.map((share, i) => ({ device: devices[i]?.id, ...share })),
        },
        lines: [
          ...(report ? reportLines(report) : []),
          `Wrote ${report ? 'the statistics' : 'a partial'} of ${frames} frames to ${out}, computed on ${working}.`,
        ],
      };
    },
  );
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
    .option('--keep-biased', 'gives a pixel a mean even where saturation cuts into its scatter')
    .option('--intensities', "also each frame's mean raw count")
    .addOption(new Option('--partial', 'write sums for merge').conflicts(['median', 'clip', 'intensities']));
  addLongJobOptions(addSaveOptions(command)).action(reduce);
}
