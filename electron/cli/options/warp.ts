import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import type { Input } from '../../model/input.ts';
import type { Recipe, Shape } from '../../model/recipe.ts';
import type { BeamObject } from '../../model/recipe/warp.ts';
import { frameShape, inputFrom } from '../option-values.ts';
import { beamObjects } from './beam-objects.ts';
import type { RecipeFlags } from './flags.ts';

export interface DistortionOptions {
  spline?: string;
  rowDisplacement?: Input;
  columnDisplacement?: Input;
  binning?: Shape;
}

export type WarpOptions = DistortionOptions &
  Partial<Record<'gas' | 'window' | 'beamstop' | 'sensorEfficiency', BeamObject[]>>;

export function addDistortionOptions(command: Command): Command {
  const spline = new Option('--spline <file>', "a FIT2D spline: the pixels' true positions");
  return command
    .addOption(spline.conflicts(['rowDisplacement', 'columnDisplacement']))
    .option(
      '--row-displacement <file>',
      "an image of what is added to each pixel's row, in place of a spline",
      inputFrom,
    )
    .option('--column-displacement <file>', 'the same for its column', inputFrom)
    .option('--binning <rows,cols>', 'of the frames against the spline, if the axes differ', frameShape);
}

export function distortionFrom(options: DistortionOptions, base: Recipe['distortion']): Recipe['distortion'] {
  const { spline = null, rowDisplacement = null, columnDisplacement = null, binning = base.binning } = options;
  if ((spline ?? rowDisplacement ?? columnDisplacement) === null) return { ...base, binning };
  return { enabled: true, spline: spline && resolve(spline), rowDisplacement, columnDisplacement, binning };
}

export const warpFlags: RecipeFlags<WarpOptions> = {
  add(command) {
    addDistortionOptions(command)
      .option('--gas <material,...>', 'in the beam path, as in air or He,from=20,to=900 (mm)', beamObjects('gas'))
      .option('--window <material,µm,...>', 'a window or filter, as in Kapton,25,tilt=30', beamObjects('window'))
      .option('--beamstop <mm,mm,...>', 'its diameter and distance, as in 3,80,arm-width=1', beamObjects('beamstop'))
      .option('--sensor-efficiency <material,µm,...>', 'the sensor, as in Si,450', beamObjects('sensor'));
  },

  apply(base, options) {
    const { gas = [], window = [], beamstop = [], sensorEfficiency = [] } = options;
    const given = [...gas, ...window, ...beamstop, ...sensorEfficiency.slice(-1)];
    // Flags replace the recipe's objects of their own kind.
    const kept = base.beamPath.objects.filter(
      ({ kind }) => base.beamPath.enabled && given.every((other) => other.kind !== kind),
    );
    return {
      distortion: distortionFrom(options, base.distortion),
      beamPath: given.length > 0 ? { enabled: true, objects: [...kept, ...given] } : base.beamPath,
    };
  },
};
