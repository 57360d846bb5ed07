import type { Command } from 'commander';
import { resolve } from 'node:path';
import { castBeamPath } from '../../core/beam-path/beam-path-builder.ts';
import { DistortionBuilder } from '../../core/distortion/distortion-builder.ts';
import { publish } from '../../core/files/publish.ts';
import { nexusContents } from '../../core/formats/hdf5/nexus-output.ts';
import { requireFittingShape } from '../../core/geometry/placement.ts';
import { native } from '../../core/native/module.ts';
import { formatRecipe } from '../../core/recipe/recipe-file.ts';
import { SeriesOpener } from '../../core/series/opener.ts';
import { shapeOf } from '../../core/series/series.ts';
import { needs } from '../options/flags.ts';
import { printResult, table, warn } from '../output.ts';
import { addCorrectionOptions, addSeriesOptions, recipeFrom, type RecipeOptions } from '../recipe-options.ts';
import { runOnDevices } from '../run-on-devices.ts';

async function writeBeamPath(
  files: string[],
  options: RecipeOptions & { out: string },
  command: Command,
): Promise<void> {
  const given = recipeFrom(files, options);
  const { enabled, objects } = given.recipe.beamPath;
  if (!enabled || objects.length === 0)
    throw needs('This command', '--gas, --window, --beamstop or --sensor-efficiency');
  const opened = await new SeriesOpener().open(given.recipe.series);
  const shape = shapeOf(opened.series);
  const { recipe, distortion, ...distorted } = await new DistortionBuilder().build({
    recipe: given.recipe,
    opened,
    shape,
  });
  if (recipe.geometry) requireFittingShape(recipe.geometry, shape);
  const { result, devices } = await runOnDevices(command, (chosen) =>
    castBeamPath({ recipe, shape, distortion, devices: chosen }, { withTransmitted: true }),
  );
  const { summary } = result;
  const warnings = [...given.warnings, ...distorted.warnings, ...summary.warnings];
  warn(warnings);

  const out = resolve(options.out);
  const write = (file: string): void => {
    const datasets = [
      { path: '/entry/data/transmission', dtype: 'float32', shape, data: result.transmission } as const,
      { path: '/entry/data/shadow', dtype: 'uint8', shape, data: result.shadow } as const,
      { path: '/entry/data/transmitted', dtype: 'float32', shape, data: result.transmitted } as const,
      { path: '/entry/process/recipe', text: formatRecipe(recipe) },
    ];
    native.writeHdf5(nexusContents({ file, datasets, signal: 'transmission', simulated: false }));
  };
  await publish([{ path: out, write }], { overwrite: true, inputs: [...opened.series.files, ...distorted.files] });

  const described = objects.map((object, i) => ({ ...object, ...summary.objects[i] }));
  const rows = described.map((object) => [
    object.kind,
    'material' in object ? object.material : null,
    object.mu ? (object.mu / 100).toPrecision(5) : null,
    object.kind === 'beamstop' ? null : (object.transmission?.toPrecision(4) ?? null),
  ]);
  printResult(command, { ...summary, objects: described, out, devices, warnings }, [
    ...table([['object', 'material', 'µ (1/cm)', 'passes'], ...rows]),
    `At normal incidence, ${(100 * summary.detectedAtNormal).toPrecision(4)}% is detected.`,
    `The divisor runs from ${summary.lowest.toPrecision(4)} to ${summary.highest.toPrecision(4)}, and ${summary.shadowed} pixels are in shadow.`,
    `Wrote ${out}, computed on ${devices.map(({ name }) => name).join(', ')}.`,
  ]);
}

export function addBeamPath(program: Command): void {
  addCorrectionOptions(addSeriesOptions(program.command('beam-path')))
    .description("write the beam path's transmission and shadow for a series' pixels")
    .requiredOption('--out <file>', 'the HDF5 file to write')
    .action(writeBeamPath);
}
