import { describe, expect, it } from 'vitest';
import { parseLineList } from '../../electron/core/instrument/files/line-list.ts';
import { linesOf } from '../../electron/model/calibrants/calibrants.ts';
import { knownCalibrants } from '../../electron/model/recipe/calibrant.ts';
import { known } from '../support/powder.ts';
import { python } from '../support/python.ts';

const spacingOf = (calibrant, label) => linesOf(calibrant).find((line) => line.label === label)?.spacing;
const cell = (edges, angles, symmetry) => ({ kind: 'cell', name: 'a cell', cell: { edges, angles, symmetry } });

describe('lines from cell and symmetry', () => {
  it("include each of pyFAI's, and add none among its first", () => {
    const names = Object.keys(knownCalibrants);
    const theirs = python(
      'oracle/calibration.py',
      'spacings',
      JSON.stringify([names.map((name) => name.replace('Al2O3', 'alpha_Al2O3'))]),
    );
    names.forEach((name, index) => {
      const ours = linesOf(known(name)).map(({ spacing }) => spacing);
      const lacking = (spacings, others) =>
        spacings.filter((spacing) => !others.some((other) => Math.abs(other / spacing - 1) < 5e-5));
      // pyFAI lists 2 0 13 for Cr2O3, which its glide plane forbids.
      const forbidden = name === 'Cr2O3' ? [0.93964441] : [];
      // It also lacks the weak 217.
      const omitted = name === 'Cr2O3' ? [expect.closeTo(1.24552, 5)] : [];
      expect(
        lacking(
          theirs[index].filter((spacing) => spacing > ours.at(-1)),
          ours,
        ),
        name,
      ).toEqual(forbidden);
      expect(lacking(ours.slice(0, Math.min(20, theirs[index].length)), theirs[index]), name).toEqual(omitted);
    });
  });

  it('have none of the known faults of tables', () => {
    expect(spacingOf(known('Al2O3'), '300')).toBeCloseTo(1.373, 3);
    expect(spacingOf(known('Al2O3'), '207')).toBeUndefined();
    expect(spacingOf(known('CeO2'), '840')).toBeCloseTo(0.60504, 5);
    expect(linesOf(known('CeO2')).filter(({ spacing }) => Math.abs(spacing - 5.411651 / 9) < 1e-4)).toEqual([]);
    expect(spacingOf(known('Ni'), '400')).toBeCloseTo(0.88098, 4);
    expect(spacingOf(known('Ni'), '844')).toBeCloseTo(3.5239 / Math.sqrt(96), 9);
  });

  it("follow a user's cell", () => {
    const labels = (calibrant) =>
      linesOf(calibrant)
        .slice(0, 6)
        .map(({ label }) => label);
    expect(labels(cell([3.165, 3.165, 3.165], [90, 90, 90], 'I'))).toEqual(['110', '200', '211', '220', '310', '222']);
    expect(labels(cell([2.95, 2.95, 4.686], [90, 90, 120], 'P63/mmc'))).toEqual([
      '100',
      '002',
      '101',
      '102',
      '110',
      '103',
    ]);
    // The primitive cell of a face-centred lattice has its lines.
    const primitive = linesOf(cell(Array(3).fill(4.0782 / Math.SQRT2), [60, 60, 60], 'P'));
    linesOf(known('Au')).forEach(({ spacing }, line) => expect(primitive[line].spacing).toBeCloseTo(spacing, 9));
    expect(() => linesOf(cell([4, 4, 4], [170, 170, 170], 'P'))).toThrow(/no volume/);
    expect(() => linesOf(cell([4, 4, 9], [90, 90, 90], 'R-3c'))).toThrow(/hexagonal axes/);
  });
});

describe('a .D list', () => {
  it('is read in any order, with its labels', () => {
    expect(
      parseLineList('# Calibrant: X\r\n\r\n 2.0#(2 -1 0) 6\r\n3,5 # (1 1 1)  8 100.0\r\n2.0\r\n1.25e0 12', '/a/x.D'),
    ).toEqual({
      kind: 'list',
      name: 'x.D',
      lines: [
        { spacing: 3.5, label: '111' },
        { spacing: 2, label: '2 -1 0' },
        { spacing: 1.25, label: '1.25 Å' },
      ],
    });
  });

  it('is refused by line', () => {
    expect(() => parseLineList('3.1\nd=2\n', 'x.D')).toThrow(/x\.D, line 2/);
    expect(() => parseLineList('3.1\n-2\n', 'x.D')).toThrow(/line 2/);
    expect(() => parseLineList('# nothing\n', 'x.D')).toThrow(/no spacings/);
  });
});
