import type { Geometry } from '../../contract/recipe.ts';
import { toFailure } from '../../contract/errors.ts';
import { attenuationCoefficient, photonEnergy } from '../beam-path/attenuation.ts';
import { isFloat, validityOf } from '../series/validity.ts';
import type { Calibration } from './calibration.ts';

export interface Sensor {
  material: string;
  /** In metres. */
  thickness: number;
  /** In 1/m, where the wavelength and the tables give it. */
  attenuation?: number;
}

function attenuationOf(material: string, wavelength: number | null): number | undefined {
  try {
    return wavelength === null ? undefined : attenuationCoefficient(material, photonEnergy(wavelength));
  } catch (error) {
    if (toFailure(error).code === 'bad-option') return undefined;
    throw error;
  }
}

/** The geometry's sensor, or else the header's. */
export function sensorOf({ header }: Calibration, { sensor, wavelength }: Geometry): Sensor | undefined {
  const named = sensor?.material ?? header?.sensorMaterial?.value;
  const thickness = sensor?.thickness ?? header?.sensorThickness?.value;
  if (named === undefined || thickness === undefined) return undefined;
  const material = /^si(licon)?$/i.test(named) ? 'Si' : named;
  return { material, thickness, attenuation: attenuationOf(material, wavelength) };
}

/** The largest raw value that counts as data, if it is known. */
export function largestValid({ recipe, header, dtype }: Calibration): number | undefined {
  const stated = recipe?.saturation.enabled ? recipe.saturation.value : header?.saturation?.value;
  if (dtype === undefined || isFloat(dtype)) return stated === undefined ? undefined : Math.floor(stated);
  const saturation = stated === undefined ? undefined : { value: stated, source: '' };
  const { validity } = validityOf({ dtype, markers: recipe?.markers ?? 'auto', saturation });
  // The receivers read 32-bit frames as signed.
  return Math.min(validity.validHigh, 2 ** 31 - 1);
}
