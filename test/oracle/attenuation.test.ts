import { expect, it } from 'vitest';
import { attenuationCoefficient, materialsOf } from '../../electron/core/instrument/attenuation.ts';
import { photonEnergy } from '../../electron/model/units/photon.ts';
import { worstRelativeError } from '../support/arrays.ts';
import { python } from '../support/python.ts';

it("gives pyFAI's coefficient for each of its sensors, on both sides of their edges", () => {
  const energies = [3, 3.53, 3.54, 8.048, 10.36, 10.37, 11.86, 11.87, 17.48, 26.7, 26.72, 31.8, 31.82, 60, 99];
  const expected = python('oracle/sensor_coefficients.py', JSON.stringify(energies));
  expect(materialsOf('pyfai')).toEqual(Object.keys(expected));
  for (const material of materialsOf('pyfai')) {
    const actual = energies.map((energy) => attenuationCoefficient(material, energy, 'pyfai'));
    expect(worstRelativeError(actual, expected[material]), material).toBeLessThan(1e-9);
  }
  expect(attenuationCoefficient('Si', photonEnergy(1e-10), 'pyfai')).toBeCloseTo(5262.01, 2);
});

it.for(['Si', 'Ge', 'GaAs', 'CdTe'])("has two sources that agree on %s at the coarser one's rows", (material) => {
  const at = (table) => [3, 5, 8, 10, 15, 20, 30, 50, 100, 150].map((e) => attenuationCoefficient(material, e, table));
  expect(worstRelativeError(at('elam'), at('pyfai'))).toBeLessThan(0.005);
});

it.for([
  ['Cu', 8.979],
  ['Mo', 20.0],
  ['CdTe', 26.711],
  ['Pb', 88.005],
])('keeps the K edge of %s sharp', ([material, edge]) => {
  const [below, above] = [0.9995, 1.0005].map((side) => attenuationCoefficient(material, edge * side));
  expect(above / below).toBeGreaterThan(2.9);
});

it('refuses an energy outside the tables, and a material without one', () => {
  expect(() => attenuationCoefficient('air', 2.9)).toThrow(/2\.9 keV is outside.*air.*3 to 150 keV/);
  expect(() => attenuationCoefficient('CdTe', 151, 'pyfai')).toThrow(/151 keV is outside/);
  expect(() => attenuationCoefficient('cheese', 10)).toThrow(/"cheese".*Kapton/);
});
