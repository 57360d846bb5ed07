import type { Command } from 'commander';
import { deviceNames } from '../../core/base/devices.ts';
import { table } from '../output.ts';
import { perform } from '../perform.ts';
import { addCorrectionOptions, addSeriesOptions, workFrom, type RecipeOptions } from '../recipe-options.ts';
import { addSaveOptions } from '../saving.ts';

function writeBeamPath(files: string[], options: RecipeOptions, command: Command): Promise<void> {
  const given = workFrom(files, options);
  return perform(command, { job: 'beam-path', given }, (summary, { out, devices }) => {
    const objects = given.recipe.beamPath.objects.map((object, i) => ({ ...object, ...summary.objects[i] }));
    const rows = objects.map((object) => [
      object.kind,
      'material' in object ? object.material : null,
      object.mu ? (object.mu / 100).toPrecision(5) : null,
      object.kind === 'beamstop' ? null : (object.transmission?.toPrecision(4) ?? null),
    ]);
    const lines = [
      ...table([['object', 'material', 'µ (1/cm)', 'passes'], ...rows]),
      `At normal incidence, ${(100 * summary.detectedAtNormal).toPrecision(4)}% is detected.`,
      `The divisor runs from ${summary.lowest.toPrecision(4)} to ${summary.highest.toPrecision(4)}, and ${summary.shadowed} pixels are in shadow.`,
      `Wrote ${out}, computed on ${deviceNames(devices)}.`,
    ];
    return { json: { ...summary, objects }, lines };
  });
}

export function addBeamPath(program: Command): void {
  addSaveOptions(addCorrectionOptions(addSeriesOptions(program.command('beam-path'))))
    .description("write the beam path's transmission and shadow for a series' pixels")
    .requiredOption('--out <file>', 'the HDF5 file to write')
    .action(writeBeamPath);
}
