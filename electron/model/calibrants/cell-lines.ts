import { FiducialError } from '../errors.ts';
import type { Cell, Line, Symmetry } from '../recipe/calibrant.ts';

type Indices = [number, number, number];
type Rule = (h: number, k: number, l: number) => boolean;

const mostLines = 200;
const even = (n: number): boolean => n % 2 === 0;
const faceCentred: Rule = (h, k, l) => even(h + k) && even(h + l);
const rhombohedral: Rule = (h, k, l) => (k + l - h) % 3 === 0;

/** The two space groups of elements include the absences that follow from their atoms' sites. */
const rules: Record<Symmetry, Rule> = {
  P: () => true,
  I: (h, k, l) => even(h + k + l),
  F: faceCentred,
  A: (_, k, l) => even(k + l),
  B: (h, _, l) => even(h + l),
  C: (h, k) => even(h + k),
  R: rhombohedral,
  'Fd-3m': (h, k, l) => faceCentred(h, k, l) && (!even(h) || (h + k + l) % 4 === 0),
  'R-3c': (h, k, l) => rhombohedral(h, k, l) && (even(l) || h * k * (h + k) !== 0),
  'P63/mmc': (h, k, l) => even(l) || (h - k) % 3 !== 0,
};

/** 1/d² of a reflection. */
function reciprocalMetric({ edges: [a, b, c], angles, symmetry }: Cell): (...indices: Indices) => number {
  const refuse = (cause: string): FiducialError => new FiducialError('bad-option', `The calibrant's cell ${cause}.`);
  const [alpha, beta, gamma] = angles;
  const isHexagonal = a === b && alpha === 90 && beta === 90 && gamma === 120;
  if (['R', 'R-3c', 'P63/mmc'].includes(symmetry) && !isHexagonal) {
    throw refuse(`has the symmetry ${symmetry}, which needs hexagonal axes: a = b, and angles of 90, 90 and 120°`);
  }
  if (symmetry === 'Fd-3m' && (a !== b || a !== c || angles.some((angle) => angle !== 90))) {
    throw refuse('has the symmetry Fd-3m, but is not cubic');
  }
  const [ca, cb, cg] = angles.map((angle) => Math.cos((angle * Math.PI) / 180)) as Indices;
  const volume = 1 - ca * ca - cb * cb - cg * cg + 2 * ca * cb * cg;
  if (!(volume > 1e-3)) throw refuse(`has the angles ${angles.join(', ')}°, which enclose no volume`);
  return (h, k, l) => {
    const [x, y, z] = [h / a, k / b, l / c];
    const squares = x * x * (1 - ca * ca) + y * y * (1 - cb * cb) + z * z * (1 - cg * cg);
    return (squares + 2 * (x * y * (ca * cb - cg) + y * z * (cb * cg - ca) + x * z * (ca * cg - cb))) / volume;
  };
}

/** Of equivalent reflections, the usual name has the fewest minus signs and then the largest h and k. */
function preference(a: Indices, b: Indices): number {
  const negatives = ([h, k]: Indices): number => Number(h < 0) + Number(k < 0);
  return negatives(a) - negatives(b) || b[0] - a[0] || b[1] - a[1];
}

function linesDownTo(cell: Cell, smallestSpacing: number): Line[] {
  const inverseSquare = reciprocalMetric(cell);
  const [mostH, mostK, mostL] = cell.edges.map((edge) => Math.floor(edge / smallestSpacing)) as Indices;
  const found: { indices: Indices; spacing: number }[] = [];
  for (let h = -mostH; h <= mostH; h++) {
    for (let k = -mostK; k <= mostK; k++) {
      for (let l = 0; l <= mostL; l++) {
        const spacing = 1 / Math.sqrt(inverseSquare(h, k, l));
        const isLine = spacing >= smallestSpacing && spacing < Infinity && rules[cell.symmetry](h, k, l);
        if (isLine) found.push({ indices: [h, k, l], spacing });
      }
    }
  }
  const lines: typeof found = [];
  for (const reflection of found.sort((a, b) => b.spacing - a.spacing)) {
    const last = lines.at(-1);
    if (!last || reflection.spacing < last.spacing * (1 - 1e-9)) lines.push(reflection);
    else if (preference(reflection.indices, last.indices) < 0) last.indices = reflection.indices;
  }
  return lines.map(({ indices, spacing }) => ({
    spacing,
    label: indices.join(indices.every((index) => index >= 0 && index < 10) ? '' : ' '),
  }));
}

/** The first 200 lines, from the largest spacing down. */
export function cellLines(cell: Cell): Line[] {
  for (let smallestSpacing = Math.max(...cell.edges) / 8; ; smallestSpacing /= 1.3) {
    const lines = linesDownTo(cell, smallestSpacing);
    if (lines.length >= mostLines) return lines.slice(0, mostLines);
  }
}
