import type { Command } from 'commander';
import { parseInput } from '../../core/base/files/inputs.ts';
import { readGeometry, withSettingsIn, type Frames } from '../../core/instrument/files/geometry/read-geometry.ts';
import { FiducialError } from '../../model/errors.ts';
import { isGuess } from '../../model/geometry/detector.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { canFlipImage, withImageFlipped, withPoniValues } from '../../model/geometry/poni.ts';
import type { Input } from '../../model/input.ts';
import { warning, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { numberFrom } from '../option-values.ts';
import { needs, type RecipeFlags } from './flags.ts';

export interface GeometryOptions {
  poni?: string;
  poniFlipRows?: boolean;
  /** In µm, where the command has such a flag. */
  pixelSize?: number | number[];
}

export interface GeometryCorrectionOptions extends GeometryOptions {
  solidAngle?: boolean;
  absoluteSolidAngle?: boolean;
  polarization?: number;
  polarizationOffset?: number;
}

export function addGeometryOptions(command: Command): Command {
  return command
    .option(
      '--geometry, --poni <file>',
      'the geometry: a PONI, azimint.json, or the file of any program that export writes for',
    )
    .option('--poni-flip-rows', 'the PONI was made on flipped rows, as older Dioptas does')
    .option('--no-poni-flip-rows', "it was not; by default the frames' rings decide if it states no orientation");
}

function asChosen(geometry: Geometry, flipsRows: boolean): Geometry {
  if (flipsRows) return withImageFlipped(geometry);
  return isGuess(geometry.detector.orientationSource)
    ? withPoniValues(geometry, { orientationSource: 'chosen' })
    : geometry;
}

export function geometryFrom(
  { poni, poniFlipRows, pixelSize }: GeometryOptions,
  otherwise: Geometry | null,
  frames: Frames,
): { geometry: Geometry | null; notices: Notice[] } {
  if (poni === undefined) {
    if (poniFlipRows === undefined) return { geometry: otherwise, notices: [] };
    if (!otherwise || !isGuess(otherwise.detector.orientationSource)) {
      throw needs(`--${poniFlipRows ? '' : 'no-'}poni-flip-rows`, '--poni');
    }
    return { geometry: asChosen(otherwise, poniFlipRows), notices: [] };
  }
  const [height, width = height] = [pixelSize ?? []].flat().map((size) => size / 1e6);
  const { geometry, notices } = readGeometry(parseInput(poni), frames, height && width ? [height, width] : null);
  if (poniFlipRows === undefined) return { geometry, notices };
  if (poniFlipRows && !canFlipImage(geometry.detector)) {
    throw new FiducialError('bad-option', `${poni}: places its pixels panel by panel, so its rows cannot be flipped.`);
  }
  const { orientation, orientationSource } = geometry.detector;
  if (poniFlipRows && orientationSource === 'stated') {
    const text = `states orientation ${orientation}, so check that its rows really need flipping.`;
    notices.push(warning('orientation-assumed', text, { file: poni }));
  }
  return { geometry: asChosen(geometry, poniFlipRows), notices };
}

/** The recipe with what else the geometry's file sets. A mask or a map that a flag replaces need not be there. */
export function settingsFrom(
  options: GeometryOptions & Partial<Record<'mask' | 'dark' | 'flat', Input>>,
  base: Recipe,
): { recipe: Recipe; notices: Notice[] } {
  if (options.poni === undefined) return { recipe: base, notices: [] };
  const { recipe, notices } = withSettingsIn(parseInput(options.poni), base);
  const replaced: unknown[] = (['mask', 'dark', 'flat'] as const).filter((role) => options[role]);
  return { recipe, notices: notices.filter(({ setting }) => !replaced.includes(setting)) };
}

function solidAngleFrom(
  { solidAngle, integration }: Recipe,
  { solidAngle: isOn, absoluteSolidAngle: absolute = false }: GeometryCorrectionOptions,
): Partial<Recipe> {
  if (isOn !== false) return isOn || absolute ? { solidAngle: { enabled: true, absolute } } : {};
  if (absolute) throw new FiducialError('bad-option', '--no-solid-angle cannot go with --absolute-solid-angle.');
  return { solidAngle: { ...solidAngle, enabled: false }, integration: { ...integration, solidAngle: false } };
}

export const geometryFlags: RecipeFlags<GeometryCorrectionOptions> = {
  add(command) {
    addGeometryOptions(command)
      .option('--solid-angle', 'divide by the solid angle, relative to that at the PONI')
      .option('--no-solid-angle', 'do not, as integrate otherwise does')
      .option('--absolute-solid-angle', 'divide by the solid angle in steradians')
      .option('--polarization <factor>', '1 is horizontal, -1 vertical, 0 unpolarized', numberFrom(-1, 1))
      .option('--polarization-offset <radians>', 'turns the plane of polarization about the beam', numberFrom());
  },

  apply(base, options, notices) {
    if (options.polarizationOffset !== undefined && options.polarization === undefined && !base.polarization.enabled) {
      throw needs('--polarization-offset', '--polarization');
    }
    const given = geometryFrom(options, base.geometry, base.series.files);
    notices.push(...given.notices);
    return {
      geometry: given.geometry,
      ...solidAngleFrom(base, options),
      polarization: {
        enabled: options.polarization !== undefined || base.polarization.enabled,
        factor: options.polarization ?? base.polarization.factor,
        axisOffset: options.polarizationOffset ?? (base.polarization.enabled ? base.polarization.axisOffset : 0),
      },
    };
  },
};
