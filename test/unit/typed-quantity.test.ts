import { expect, it } from 'vitest';
import { readTypedQuantity } from '../../electron/model/text/typed-quantity.ts';

it.each([
  ...[
    '9.659',
    '9659 eV',
    '9659eV',
    ' 9 659 ev ',
    '9\u202f659\u00a0eV',
    '9.659 keV',
    '9,6590 KEV',
    '9.659e3 eV',
    '+9.659',
  ].map((text) => [text, 'keV', 9.659]),
  ...['0.5 Å', '0.5 \u212b', '0,5A', '.5 angstrom', '0.5 Ångström', '0.05 nm', '50 pm', '5e-11 m'].map((text) => [
    text,
    'Å',
    0.5,
  ]),
  ...['172 µm', '172 μm', '172um', '172 microns', '0.172 mm'].map((text) => [text, 'µm', 172]),
  ...['−2°', '-2 deg', '-2 degrees', '-2º'].map((text) => [text, '°', -2]),
  ...['2.5 Å⁻¹', '2.5 A^-1', '2.5 1/A', '25 nm-1', '25 1/nm'].map((text) => [text, 'Å⁻¹', 2.5]),
  ['0.01 rad', '°', 0.572957795130823],
  ['20 cm', 'mm', 200],
  ['100 ms', 's', 0.1],
  ['12 pixels', 'px', 12],
  ['3 sigma', 'σ', 3],
  ['50%', '%', 50],
  ['65 535 counts', 'ADU', 65535],
])('reads %j for a field in %s', (text, unit, value) => {
  expect(readTypedQuantity(text, unit, {})).toEqual({ value });
});

it.each([
  ['', 'mm', 'It must be a number.'],
  ['mm', 'mm', 'It must be a number.'],
  ['1 5 20', 's', 'It must be a number.'],
  ['1.2.3', 'mm', 'It must be a number.'],
  ['1,234.5', 'mm', 'It must be a number.'],
  ['9,659 eV', 'keV', 'Write 9.659 or 9659: the comma could mean either.'],
  ['0.5 Å', 'keV', 'It must be a number of eV or keV.'],
  ['3 mm', 'px', 'It must be a number of px.'],
  ['1e', '', 'It must be a number, with no unit.'],
  ['9659', 'keV', 'It must be from 0.1 to 1000 keV. For 9659 eV, type the unit too.'],
  ['9 eV', 'keV', 'It must be from 0.1 to 1000 keV.'],
])('refuses %j for a field in %j', (text, unit, problem) => {
  expect(readTypedQuantity(text, unit, { least: 0.1, most: 1000 })).toEqual({ problem });
});
