import elam from '../../../resources/attenuation/elam.json' with { type: 'json' };
import pyfaiSensors from '../../../resources/attenuation/pyfai-sensors.json' with { type: 'json' };
import { FiducialError } from '../../model/errors.ts';

export { photonEnergy } from '../../model/units/photon.ts';

/** In keV and 1/m, by material. An edge is two rows of one energy. */
type Tables = Record<string, { energy: number[]; mu: number[] }>;
const tables: Record<'elam' | 'pyfai', Tables> = { elam, pyfai: pyfaiSensors };
type TableName = keyof typeof tables;

const [lowestEnergy, highestEnergy] = [3, 150];

export function materialsOf(table: TableName): string[] {
  return Object.keys(tables[table]);
}

/**
 * The linear attenuation coefficient in 1/m at an energy in keV.
 * The table `pyfai` holds sensors only and gives pyFAI's values, which a PONI's parallax presumes. pyFAI joins
 * its coarse rows by straight lines, so between them it is higher than `elam`: by 25% for silicon at 1 Å.
 */
export function attenuationCoefficient(material: string, energy: number, table: TableName = 'elam'): number {
  const name = materialsOf(table).find((known) => known.toLowerCase() === material.toLowerCase());
  const rows = name === undefined ? undefined : tables[table][name];
  if (!rows) {
    const known = materialsOf(table).join(', ');
    throw new FiducialError('bad-option', `There is no attenuation table for "${material}". There are: ${known}.`);
  }
  const highest = Math.min(highestEnergy, Math.max(...rows.energy));
  // A wavelength that was rounded may lie a hair outside.
  if (!(energy >= lowestEnergy * (1 - 1e-6) && energy <= highest * (1 + 1e-6))) {
    throw new FiducialError(
      'bad-option',
      `The energy ${Number(energy.toPrecision(5))} keV is outside the attenuation table of ${name}, which runs from ` +
        `${lowestEnergy} to ${highest} keV. Check the wavelength, or give the coefficient yourself.`,
    );
  }
  const below = rows.energy.slice(0, -1).findLastIndex((rowEnergy, row) => row === 0 || rowEnergy <= energy);
  const [e0 = NaN, e1 = NaN] = rows.energy.slice(below);
  const [mu0 = NaN, mu1 = NaN] = rows.mu.slice(below);
  if (table === 'pyfai') return mu0 + ((mu1 - mu0) * (energy - e0)) / (e1 - e0);
  return mu0 * (mu1 / mu0) ** (Math.log(energy / e0) / Math.log(e1 / e0));
}
