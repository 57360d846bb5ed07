import type { Command } from 'commander';
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { measureSeries } from '../../core/distortion/measure-series.ts';
import { publish } from '../../core/files/publish.ts';
import { Preparer } from '../../core/recipe/preparer.ts';
import { interruptibly } from '../interruption.ts';
import { numberFrom } from '../option-values.ts';
import { printResult, warn } from '../output.ts';
import { addCorrectionOptions, addSeriesOptions, recipeFrom, type RecipeOptions } from '../recipe-options.ts';
import { runOnDevices } from '../run-on-devices.ts';

interface Options extends RecipeOptions {
  out: string;
  pitch?: number;
  pixelSize?: number;
}

async function measure(files: string[], options: Options, command: Command): Promise<void> {
  const given = recipeFrom(files, options);
  const scale = {
    holePitch: options.pitch === undefined ? null : options.pitch / 1e3,
    pixelSize: options.pixelSize === undefined ? null : options.pixelSize / 1e6,
  };
  const { result, devices } = await runOnDevices(command, (chosen) =>
    interruptibly((signal) => measureSeries(new Preparer(), given.recipe, scale, { devices: chosen, signal })),
  );
  const { prepared } = result;
  const { spline, ...found } = result.measurement;
  const warnings = [...given.warnings, ...prepared.series.warnings, ...prepared.warnings, ...found.warnings];
  warn(warnings);

  const out = resolve(options.out);
  await publish([{ path: out, write: (file) => writeFile(file, spline) }], { overwrite: true, inputs: prepared.files });
  printResult(command, { ...found, out, devices, warnings }, [
    `Fitted ${found.holes.length} holes of a ${found.lattice} grid, and left out ${found.rejected.length}.`,
    `The pitch is ${(found.holePitch * 1e3).toPrecision(5)} mm, and the pixels are ` +
      `${[found.pixel1, found.pixel2].map((size) => (size * 1e6).toPrecision(6)).join(' × ')} µm.`,
    `The distortion reaches ${found.largestShift.toFixed(2)} px. The residuals are ${found.rmsPixels.toFixed(3)} px RMS, ` +
      `and ${found.largestResidual.toFixed(3)} px at most.`,
    `Wrote ${out}.`,
  ]);
}

export function addDistortion(program: Command): void {
  addCorrectionOptions(addSeriesOptions(program.command('distortion')))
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
