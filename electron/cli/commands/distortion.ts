import type { Command } from 'commander';
import { numberFrom } from '../option-values.ts';
import { perform } from '../perform.ts';
import { addCorrectionOptions, addSeriesOptions, workFrom, type RecipeOptions } from '../recipe-options.ts';
import { addSaveOptions } from '../saving.ts';

interface Options extends RecipeOptions {
  out: string;
  pitch?: number;
  pixelSize?: number;
}

function measure(files: string[], options: Options, command: Command): Promise<void> {
  const given = workFrom(files, options);
  const params = {
    holePitch: options.pitch === undefined ? null : options.pitch / 1e3,
    pixelSize: options.pixelSize === undefined ? null : options.pixelSize / 1e6,
  };
  return perform(command, { job: 'distortion', given, params }, (found, { out }) => ({
    json: { ...found, spline: undefined },
    lines: [
      `Fitted ${found.holes.length} holes of a ${found.lattice} grid, and left out ${found.rejected.length}.`,
      `The pitch is ${(found.holePitch * 1e3).toPrecision(5)} mm, and the pixels are ` +
        `${[found.pixel1, found.pixel2].map((size) => (size * 1e6).toPrecision(6)).join(' × ')} µm.`,
      `The distortion reaches ${found.largestShift.toFixed(2)} px. The residuals are ${found.rmsPixels.toFixed(3)} px RMS, ` +
        `and ${found.largestResidual.toFixed(3)} px at most.`,
      `Wrote ${out}.`,
    ],
  }));
}

export function addDistortion(program: Command): void {
  addSaveOptions(addCorrectionOptions(addSeriesOptions(program.command('distortion'))))
    .description('measure the distortion from images of a regular hole grid')
    .requiredOption('--out <file>', 'the FIT2D spline to write')
    .option(
      '--pitch <mm>',
      'the distance between neighbouring holes, which gives the pixel size',
      numberFrom(1e-6, 1e3),
    )
    .option('--pixel-size <µm>', "in place of the pitch, or with it to hold the grid's scale", numberFrom(1e-3, 1e6))
    .action(measure);
}
