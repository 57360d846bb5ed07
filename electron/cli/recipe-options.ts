import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { FiducialError } from '../contract/errors.ts';
import { newRecipe, withRowsFlipped, type Geometry, type Recipe } from '../contract/recipe.ts';
import { readPoni } from '../core/formats/poni-reader.ts';
import { readRecipe, withAbsolutePaths } from '../core/recipe/recipe-file.ts';
import { frameRange, numberFrom } from './option-values.ts';

export interface GeometryOptions {
  poni?: string;
  poniFlipRows?: boolean;
}

export interface RecipeOptions extends GeometryOptions {
  recipe?: string;
  frames?: Recipe['series']['frames'];
  mask?: string;
  maskErrors?: boolean;
  markers?: Recipe['markers'];
  dummy?: number;
  deltaDummy?: number;
  saturation?: number;
  dark?: string;
  darkVariance?: string;
  flat?: string;
  flatVariance?: string;
  solidAngle?: boolean;
  absoluteSolidAngle?: boolean;
  polarization?: number;
  polarizationOffset?: number;
  gain?: number;
  readNoise?: number;
  errorModel?: Recipe['noise']['model'];
}

export function addGeometryOptions(command: Command): Command {
  return command
    .option('--poni <file>', 'the geometry')
    .option('--poni-flip-rows', 'the PONI was made on flipped rows, as older Dioptas does');
}

/** The series, and what decides which of its pixels are valid. */
export function addSeriesOptions(command: Command): Command {
  return command
    .argument('[files...]', 'one series: files, a folder or a master; file.h5::/path picks a dataset')
    .option('--recipe <file>', 'repeat what the window saved; files and flags override it')
    .option('--frames <A:B>', 'take frames A to B-1', frameRange)
    .option('--mask <file>', 'nonzero is bad')
    .option('--mask-errors', "mask the first frame's error pixels in every frame")
    .addOption(new Option('--markers <rule>', 'whether special values mark invalid pixels').choices(['auto', 'none']))
    .option('--dummy <value>', 'a raw value that marks an error', numberFrom())
    .option('--delta-dummy <width>', 'the tolerance around the dummy', numberFrom(0))
    .option('--saturation <value>', 'the largest valid count', numberFrom());
}

export function addCorrectionOptions(command: Command): Command {
  return addGeometryOptions(command)
    .option('--dark <file>', 'subtracted; several frames are averaged')
    .option('--dark-variance <file>', "the dark's own variance")
    .option('--flat <file>', 'a divisor, used as given; several frames are averaged')
    .option('--flat-variance <file>', "the flat's own variance")
    .option('--solid-angle', 'divide by the solid angle, relative to that at the PONI')
    .option('--absolute-solid-angle', 'divide by the solid angle in steradians')
    .option('--polarization <factor>', '1 is horizontal, -1 vertical, 0 unpolarized', numberFrom(-1, 1))
    .option('--polarization-offset <radians>', 'turns the plane of polarization about the beam', numberFrom())
    .option('--gain <adu>', 'ADU a photon (default 1); 0 leaves only read noise', numberFrom(0))
    .option('--read-noise <adu>', '(default 0)', numberFrom(0))
    .addOption(
      new Option('--error-model <model>', 'pyfai takes max(raw, 1) as variance').choices(['poisson', 'pyfai']),
    );
}

const needs = (flag: string, other: string): FiducialError =>
  new FiducialError('bad-option', `${flag} needs ${other}.`);

export function geometryFrom(
  { poni, poniFlipRows }: GeometryOptions,
  otherwise: Geometry | null,
): { geometry: Geometry | null; warnings: string[] } {
  if (poni === undefined) {
    if (poniFlipRows) throw needs('--poni-flip-rows', '--poni');
    return { geometry: otherwise, warnings: [] };
  }
  const { geometry, warnings } = readPoni(resolve(poni));
  if (!poniFlipRows) return { geometry, warnings };
  if (geometry.orientationSource === 'stated') {
    warnings.push(`${poni}: states orientation ${geometry.orientation}, so check that its rows really need flipping.`);
  }
  return { geometry: withRowsFlipped(geometry), warnings };
}

function mapFrom(role: 'dark' | 'flat', base: Recipe, file?: string, variance?: string): Recipe['dark'] {
  // A new map does not inherit the variance of the recipe's.
  const map = file === undefined ? base[role] : { enabled: true, file, variance: null };
  if (variance !== undefined && !map.enabled) throw needs(`--${role}-variance`, `--${role}`);
  return { ...map, variance: variance ?? map.variance };
}

/** The recipe file, if any, with the files and flags laid over it. */
export function recipeFrom(files: string[], options: RecipeOptions): { recipe: Recipe; warnings: string[] } {
  if (files.length === 0 && options.recipe === undefined) throw needs('This command', 'image files or --recipe');
  const base = options.recipe === undefined ? newRecipe(files) : readRecipe(options.recipe);
  const { geometry, warnings } = geometryFrom(options, base.geometry);
  const recipe: Recipe = {
    ...base,
    series: { files: files.length > 0 ? files : base.series.files, frames: options.frames ?? base.series.frames },
    geometry,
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
    dark: mapFrom('dark', base, options.dark, options.darkVariance),
    flat: mapFrom('flat', base, options.flat, options.flatVariance),
    solidAngle:
      (options.solidAngle ?? options.absoluteSolidAngle)
        ? { enabled: true, absolute: options.absoluteSolidAngle ?? false }
        : base.solidAngle,
    polarization: {
      enabled: options.polarization !== undefined || base.polarization.enabled,
      factor: options.polarization ?? base.polarization.factor,
      axisOffset: options.polarizationOffset ?? (base.polarization.enabled ? base.polarization.axisOffset : 0),
    },
    noise: {
      model: options.errorModel ?? base.noise.model,
      gain: options.gain ?? base.noise.gain,
      readNoise: options.readNoise ?? base.noise.readNoise,
    },
  };
  if (options.deltaDummy !== undefined && !recipe.dummy.enabled) throw needs('--delta-dummy', '--dummy');
  if (options.polarizationOffset !== undefined && !recipe.polarization.enabled) {
    throw needs('--polarization-offset', '--polarization');
  }
  return { recipe: withAbsolutePaths(recipe, process.cwd()), warnings };
}
