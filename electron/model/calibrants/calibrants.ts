import {
  knownCalibrants,
  type Calibrant,
  type Cell,
  type KnownCalibrant,
  type Line,
  type Symmetry,
} from '../recipe/calibrant.ts';
import { cellLines } from './cell-lines.ts';

const cubic = (a: number, symmetry: Symmetry): Cell => ({ edges: [a, a, a], angles: [90, 90, 90], symmetry });
const corundumLike = (a: number, c: number): Cell => ({ edges: [a, a, c], angles: [90, 90, 120], symmetry: 'R-3c' });

/** In Å. These are the cells that pyFAI uses, so that the two programs give one distance. */
const cells: Record<Exclude<KnownCalibrant, 'AgBh'>, Cell> = {
  CeO2: cubic(5.411651, 'F'),
  LaB6: cubic(4.156826, 'P'),
  Si: cubic(5.4311946, 'Fd-3m'),
  Al2O3: corundumLike(4.757, 12.9877),
  Cr2O3: corundumLike(4.958979, 13.59592),
  Ni: cubic(3.5239, 'F'),
  Au: cubic(4.0782, 'F'),
  NaCl: cubic(5.6401, 'F'),
};
const behenateLayers = 58.38;

function generate(calibrant: Calibrant): Line[] {
  if (calibrant.kind === 'list') return calibrant.lines.toSorted((a, b) => b.spacing - a.spacing);
  if (calibrant.kind === 'cell') return cellLines(calibrant.cell);
  if (calibrant.name !== 'AgBh') return cellLines(cells[calibrant.name]);
  return Array.from({ length: 49 }, (_, i) => ({
    spacing: behenateLayers / (i + 1),
    label: `${i < 9 ? '00' : '0 0 '}${i + 1}`,
  }));
}

const generated = new Map<string, Line[]>();

/** From the largest spacing down. */
export function linesOf(calibrant: Calibrant): readonly Line[] {
  const key = JSON.stringify(calibrant);
  const lines = generated.get(key) ?? generate(calibrant);
  generated.set(key, lines);
  return lines;
}

/** Bragg's law, for a spacing in Å and a wavelength in metres. NaN if the line is out of reach. */
export const twoThetaOfLine = (spacing: number, wavelength: number): number =>
  2 * Math.asin((wavelength * 5e9) / spacing);

/** The 2θ of each line that the wavelength reaches. */
export function anglesOf(calibrant: Calibrant, wavelength: number): number[] {
  return linesOf(calibrant)
    .map(({ spacing }) => twoThetaOfLine(spacing, wavelength))
    .filter((angle) => angle < 3);
}

/** Whether an exposure that shows two neighbouring lines also shows those between. Others have very weak lines. */
export function showsEveryLine({ kind, name }: Calibrant): boolean {
  return kind === 'known' && !['Al2O3', 'Cr2O3', 'NaCl'].includes(name);
}

/** Takes formulas and common names, in any case. */
export function knownCalibrantNamed(written: string): Calibrant | undefined {
  const otherNames: Record<KnownCalibrant, string[]> = {
    CeO2: ['ceria', 'ceriumoxide', 'ceriumdioxide'],
    LaB6: ['lanthanumhexaboride'],
    Si: ['silicon'],
    Al2O3: ['corundum', 'alumina', 'alphaal2o3'],
    Cr2O3: ['eskolaite', 'chromia'],
    Ni: ['nickel'],
    Au: ['gold'],
    NaCl: ['halite'],
    AgBh: ['agbe', 'agbeh', 'silverbehenate'],
  };
  const plain = written.toLowerCase().replace(/[\s_-]/g, '');
  const names = Object.keys(knownCalibrants) as KnownCalibrant[];
  const name = names.find((known) => known.toLowerCase() === plain || otherNames[known].includes(plain));
  return name && { kind: 'known', name };
}
