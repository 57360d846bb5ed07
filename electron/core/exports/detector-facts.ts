import { toFailure } from '../../model/errors.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { isFloat, validityOf } from '../frames/series/validity.ts';
import { attenuationCoefficient, photonEnergy } from '../instrument/attenuation.ts';
import type { Exportable } from './exportable.ts';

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
export function sensorOf(
  { header }: Exportable,
  { detector: { sensor }, beam: { wavelength } }: Geometry,
): Sensor | undefined {
  const named = sensor?.material ?? header?.sensorMaterial?.value;
  const thickness = sensor?.thickness ?? header?.sensorThickness?.value;
  if (named === undefined || thickness === undefined) return undefined;
  const material = /^si(licon)?$/i.test(named) ? 'Si' : named;
  return { material, thickness, attenuation: attenuationOf(material, wavelength) };
}

/** ADU a photon. The detector's holds while the recipe's is left at 1. */
export function gainOf({ recipe, geometry }: Exportable): number {
  const set = recipe?.noise.gain ?? 1;
  // A gain of 0 only switches our Poisson term off.
  return set === 0 || set === 1 ? (geometry?.detector.gain ?? 1) : set;
}

/** The largest raw value that counts as data, if it is known. */
export function largestValid({ recipe, geometry, header, dtype, validity }: Exportable): number | undefined {
  const stated = recipe?.saturation.enabled
    ? recipe.saturation.value
    : (geometry?.detector.markers.saturation ?? header?.saturation?.value);
  if (dtype === undefined || isFloat(dtype)) return stated === undefined ? undefined : Math.floor(stated);
  const saturation = stated === undefined ? undefined : { value: stated, source: '' };
  const { validHigh, errorRanges } =
    validity ?? validityOf({ dtype, markers: recipe?.markers ?? 'auto', saturation }).validity;
  const markers = errorRanges.filter(({ low, high }) => low > 0 && high >= validHigh).map(({ low }) => low - 1);
  // The receivers read 32-bit frames as signed.
  return Math.min(validHigh, ...markers, 2 ** 31 - 1);
}

/** Whether -1 is a marker, as in a PILATUS's frames. */
export function marksWithNegatives({ validity, model, dtype = 'int32' }: Exportable): boolean {
  if (validity) return validity.errorRanges.some(({ low, high }) => low < -1 && high >= -1);
  return dtype.startsWith('int') && /pilatus|eiger/i.test(model?.family ?? '');
}
