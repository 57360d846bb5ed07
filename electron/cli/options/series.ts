import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { modelsNamed } from '../../core/instrument/catalogue/catalogue.ts';
import { siteDetectorNamed, siteOffer } from '../../core/site/site-file.ts';
import { FiducialError } from '../../model/errors.ts';
import type { Input } from '../../model/input.ts';
import type { Recipe, Shape } from '../../model/recipe.ts';
import { plainReading, type MaskReading } from '../../model/recipe/mask.ts';
import { listed } from '../../model/text/words.ts';
import { frameRange, frameShape, inputFrom, numberFrom, rowsAndColumns } from '../option-values.ts';
import { needs, type RecipeFlags } from './flags.ts';
import { addReadFlags, withReadFlags, type ReadFlags } from './reading.ts';

export interface SeriesOptions extends ReadFlags {
  detector?: string;
  modules?: Shape;
  moduleGaps?: Shape;
  frames?: Recipe['series']['frames'];
  values?: string;
  mask?: Input;
  maskFlipRows?: boolean;
  maskErrors?: boolean;
  markers?: Recipe['markers'];
  dummy?: number;
  deltaDummy?: number;
  saturation?: number;
}

const gapSizes = rowsAndColumns(999_999_999, 'Write ROWS,COLS.');

function detectorFrom({ detector, modules, moduleGaps }: SeriesOptions): Recipe['series']['detector'] {
  if (moduleGaps && !modules) throw needs('--module-gaps', '--modules');
  if (modules && detector !== undefined && detector.toLowerCase() !== 'custom')
    throw needs('--modules', '--detector custom');
  if (modules) return { module: modules, gap: moduleGaps ?? [0, 0] };
  if (!detector) return detector;
  const [own, offered] = [siteDetectorNamed(detector), siteOffer().detectors.map(({ name }) => `"${name}"`)];
  if (own || offered.length === 0 || /^none$/i.test(detector) || modelsNamed(detector).length > 0)
    return own ?? detector;
  const message = `Neither the catalogue nor the site file has a detector "${detector}". This site's are ${listed(offered)}.`;
  throw new FiducialError('bad-option', message);
}

export type MaskOptions = Pick<SeriesOptions, 'mask' | 'maskFlipRows'>;

export function addMaskOptions(command: Command): Command {
  return command
    .option('--mask <file>', 'an image in which nonzero is bad, or a mask of GSAS-II, DIALS or XDS', inputFrom)
    .option('--mask-flip-rows', 'the mask has its rows in reverse order (the default for a Dioptas .mask)')
    .option('--no-mask-flip-rows', "the mask has its rows in the frames' order");
}

/** A new mask does not inherit the row order of the recipe's. */
export function maskRowsFrom(
  { mask, maskFlipRows }: MaskOptions,
  recipeMask: Input | null,
  recipeRows: boolean | null,
): boolean | null {
  if (maskFlipRows !== undefined && !mask && !recipeMask) {
    throw needs(`--${maskFlipRows ? '' : 'no-'}mask-flip-rows`, '--mask');
  }
  return maskFlipRows ?? (mask ? null : recipeRows);
}

function maskReading({ mask: { file, reading } }: Recipe, options: MaskOptions): MaskReading {
  return { ...(options.mask ? plainReading : reading), flipRows: maskRowsFrom(options, file, reading.flipRows) };
}

/** The frames, and what decides which of their pixels are valid. */
export const seriesFlags: RecipeFlags<SeriesOptions> = {
  add(command) {
    addMaskOptions(command.option('--frames <A:B>', 'take frames A to B-1', frameRange))
      .option('--values <table>', 'a table with a row of frame values for each frame', (text) => resolve(text))
      .option('--mask-errors', "mask the first frame's error pixels in every frame")
      .addOption(new Option('--markers <rule>', 'whether special values mark invalid pixels').choices(['auto', 'none']))
      .option('--dummy <value>', 'a raw value that marks an error', numberFrom())
      .option('--delta-dummy <width>', 'the tolerance around the dummy', numberFrom(0))
      .option('--saturation <value>', 'the largest valid count', numberFrom())
      .option('--detector <name>', 'one of the catalogue or the site file, or none; by default matched by shape')
      .option('--modules <rows,cols>', "the size of a custom detector's modules", frameShape)
      .option('--module-gaps <rows,cols>', 'the gaps between them (default 0,0)', gapSizes);
    addReadFlags(command);
  },

  apply(base, options) {
    if (options.deltaDummy !== undefined && options.dummy === undefined && !base.dummy.enabled)
      throw needs('--delta-dummy', '--dummy');
    return {
      series: {
        files: withReadFlags(base.series.files, options),
        frames: options.frames ?? base.series.frames,
        detector: detectorFrom(options) ?? base.series.detector,
      },
      values: { table: options.values ?? base.values.table },
      mask: {
        ...base.mask,
        file: options.mask ?? base.mask.file,
        reading: maskReading(base, options),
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
