import type { Command } from 'commander';
import { resolve } from 'node:path';
import { withRowsFlipped, type Geometry } from '../../contract/recipe.ts';
import { readPoni } from '../../core/formats/poni-reader.ts';
import { numberFrom } from '../option-values.ts';
import { needs, type RecipeFlags } from './flags.ts';

export interface GeometryOptions {
  poni?: string;
  poniFlipRows?: boolean;
}

export interface GeometryCorrectionOptions extends GeometryOptions {
  solidAngle?: boolean;
  absoluteSolidAngle?: boolean;
  polarization?: number;
  polarizationOffset?: number;
}

export function addGeometryOptions(command: Command): Command {
  return command
    .option('--poni <file>', 'the geometry')
    .option('--poni-flip-rows', 'the PONI was made on flipped rows, as older Dioptas does');
}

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

export const geometryFlags: RecipeFlags<GeometryCorrectionOptions> = {
  add(command) {
    addGeometryOptions(command)
      .option('--solid-angle', 'divide by the solid angle, relative to that at the PONI')
      .option('--absolute-solid-angle', 'divide by the solid angle in steradians')
      .option('--polarization <factor>', '1 is horizontal, -1 vertical, 0 unpolarized', numberFrom(-1, 1))
      .option('--polarization-offset <radians>', 'turns the plane of polarization about the beam', numberFrom());
  },

  apply(base, options, warnings) {
    if (options.polarizationOffset !== undefined && options.polarization === undefined && !base.polarization.enabled) {
      throw needs('--polarization-offset', '--polarization');
    }
    const given = geometryFrom(options, base.geometry);
    warnings.push(...given.warnings);
    return {
      geometry: given.geometry,
      solidAngle:
        (options.solidAngle ?? options.absoluteSolidAngle)
          ? { enabled: true, absolute: options.absoluteSolidAngle ?? false }
          : base.solidAngle,
      polarization: {
        enabled: options.polarization !== undefined || base.polarization.enabled,
        factor: options.polarization ?? base.polarization.factor,
        axisOffset: options.polarizationOffset ?? (base.polarization.enabled ? base.polarization.axisOffset : 0),
      },
    };
  },
};
