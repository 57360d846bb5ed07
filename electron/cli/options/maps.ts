import { Option } from 'commander';
import { existsSync } from 'node:fs';
import { readMapsReport } from '../../core/frames/maps-file.ts';
import { FiducialError } from '../../model/errors.ts';
import type { Input } from '../../model/input.ts';
import type { Recipe } from '../../model/recipe.ts';
import { parseDecimal } from '../../model/text/decimal.ts';
import { inputFrom, numberFrom } from '../option-values.ts';
import { needs, type RecipeFlags } from './flags.ts';
import { jungfrauFlags, type JungfrauOptions } from './jungfrau.ts';

export interface MapsOptions extends JungfrauOptions {
  linearity?: string;
  dark?: Input;
  darkVariance?: Input;
  flat?: Input;
  flatVariance?: Input;
  gain?: number;
  readNoise?: number;
  errorModel?: Recipe['noise']['model'];
}

function mapFrom(role: 'dark' | 'flat', base: Recipe, file?: Input, variance?: Input): Recipe['dark'] {
  // A new map does not inherit the variance of the recipe's.
  const map = file === undefined ? base[role] : { enabled: true, file, variance: null };
  if (variance !== undefined && !map.enabled) throw needs(`--${role}-variance`, `--${role}`);
  return { ...map, variance: variance ?? map.variance };
}

function linearityFrom(text: string): Recipe['linearity'] {
  const numbers = text.split(',').map((item) => parseDecimal(item) ?? NaN);
  if (numbers.every(Number.isFinite) && numbers.length <= 3) return { enabled: true, coefficients: numbers };
  const transfer = existsSync(text) ? readMapsReport(text).transfer : undefined;
  if (transfer) return { enabled: true, coefficients: transfer.coefficients };
  throw new FiducialError(
    'bad-option',
    `--linearity ${text}: give one to three numbers, or a file that transfer wrote.`,
  );
}

export const mapsFlags: RecipeFlags<MapsOptions> = {
  add(command) {
    command
      .option('--dark <file>', 'subtracted; several frames are averaged', inputFrom)
      .option('--dark-variance <file>', "the dark's own variance", inputFrom)
      .option('--flat <file>', 'a divisor, used as given; several frames are averaged', inputFrom)
      .option('--flat-variance <file>', "the flat's own variance", inputFrom)
      .option('--linearity <c0,c1,c2|file>', 'after the dark, s becomes s·(1 + c0·s + c1·s² + c2·s³)')
      .option('--gain <adu>', 'ADU a photon (default 1); 0 leaves only read noise', numberFrom(0))
      .option('--read-noise <adu>', '(default 0)', numberFrom(0))
      .addOption(
        new Option('--error-model <model>', 'pyfai takes max(raw, 1) as variance').choices(['poisson', 'pyfai']),
      );
    jungfrauFlags.add(command);
  },

  apply: (base, options, notices) => ({
    ...jungfrauFlags.apply(base, options, notices),
    linearity: options.linearity === undefined ? base.linearity : linearityFrom(options.linearity),
    dark: mapFrom('dark', base, options.dark, options.darkVariance),
    flat: mapFrom('flat', base, options.flat, options.flatVariance),
    noise: {
      model: options.errorModel ?? base.noise.model,
      gain: options.gain ?? base.noise.gain,
      readNoise: options.readNoise ?? base.noise.readNoise,
    },
  }),
};
