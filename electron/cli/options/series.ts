import { Option } from 'commander';
import type { Recipe } from '../../contract/recipe.ts';
import { frameRange, numberFrom } from '../option-values.ts';
import { needs, type RecipeFlags } from './flags.ts';

export interface SeriesOptions {
  frames?: Recipe['series']['frames'];
  mask?: string;
  maskErrors?: boolean;
  markers?: Recipe['markers'];
  dummy?: number;
  deltaDummy?: number;
  saturation?: number;
}

/** The frames, and what decides which of their pixels are valid. */
export const seriesFlags: RecipeFlags<SeriesOptions> = {
  add(command) {
    command
      .option('--frames <A:B>', 'take frames A to B-1', frameRange)
      .option('--mask <file>', 'nonzero is bad')
      .option('--mask-errors', "mask the first frame's error pixels in every frame")
      .addOption(new Option('--markers <rule>', 'whether special values mark invalid pixels').choices(['auto', 'none']))
      .option('--dummy <value>', 'a raw value that marks an error', numberFrom())
      .option('--delta-dummy <width>', 'the tolerance around the dummy', numberFrom(0))
      .option('--saturation <value>', 'the largest valid count', numberFrom());
  },

  apply(base, options) {
    if (options.deltaDummy !== undefined && options.dummy === undefined && !base.dummy.enabled)
      throw needs('--delta-dummy', '--dummy');
    return {
      series: { ...base.series, frames: options.frames ?? base.series.frames },
      mask: {
        ...base.mask,
        file: options.mask ?? base.mask.file,
        firstFrameErrors: options.maskErrors ?? base.mask.firstFrameErrors,
      },
      markers: options.markers ?? base.markers,
      dummy: {
        enabled: options.dummy !== undefined || base.dummy.enabled,
        value: options.dummy ?? base.dummy.value,
        delta: options.deltaDummy ?? (base.dummy.enabled ? base.dummy.delta : 0),
      },
      saturation: options.saturation === undefined ? base.saturation : { enabled: true, value: options.saturation },
    };
  },
};
