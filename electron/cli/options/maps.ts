import { Option } from 'commander';
import type { Recipe } from '../../contract/recipe.ts';
import { numberFrom } from '../option-values.ts';
import { needs, type RecipeFlags } from './flags.ts';

export interface MapsOptions {
  dark?: string;
  darkVariance?: string;
  flat?: string;
  flatVariance?: string;
  gain?: number;
  readNoise?: number;
  errorModel?: Recipe['noise']['model'];
}

function mapFrom(role: 'dark' | 'flat', base: Recipe, file?: string, variance?: string): Recipe['dark'] {
  // A new map does not inherit the variance of the recipe's.
  const map = file === undefined ? base[role] : { enabled: true, file, variance: null };
  if (variance !== undefined && !map.enabled) throw needs(`--${role}-variance`, `--${role}`);
  return { ...map, variance: variance ?? map.variance };
}

export const mapsFlags: RecipeFlags<MapsOptions> = {
  add(command) {
    command
      .option('--dark <file>', 'subtracted; several frames are averaged')
      .option('--dark-variance <file>', "the dark's own variance")
      .option('--flat <file>', 'a divisor, used as given; several frames are averaged')
      .option('--flat-variance <file>', "the flat's own variance")
      .option('--gain <adu>', 'ADU a photon (default 1); 0 leaves only read noise', numberFrom(0))
      .option('--read-noise <adu>', '(default 0)', numberFrom(0))
      .addOption(
        new Option('--error-model <model>', 'pyfai takes max(raw, 1) as variance').choices(['poisson', 'pyfai']),
      );
  },

  apply: (base, options) => ({
    dark: mapFrom('dark', base, options.dark, options.darkVariance),
    flat: mapFrom('flat', base, options.flat, options.flatVariance),
    noise: {
      model: options.errorModel ?? base.noise.model,
      gain: options.gain ?? base.noise.gain,
      readNoise: options.readNoise ?? base.noise.readNoise,
    },
  }),
};
