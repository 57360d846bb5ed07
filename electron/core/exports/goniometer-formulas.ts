// A pose with arms and stages as six formulas in their positions, in the arithmetic that pyFAI's goniometer reads.
import type { Pose } from '../../model/geometry/geometry.ts';
import { detectorAxes } from '../../model/geometry/motions.ts';
import { cross, dot, stepped, unit, type Vector } from '../../model/geometry/vector.ts';

/** What is known stays a number, so that the formulas stay short. */
type Term = number | string;
type Terms = [Term, Term, Term];

/** Below this, a coefficient of a unit vector is rounding. */
const nothing = 1e-16;

function sum(...terms: Term[]): Term {
  const known = terms.reduce<number>((total, term) => total + (typeof term === 'number' ? term : 0), 0);
  const open = terms.filter((term) => typeof term === 'string');
  if (open.length === 0) return known;
  const all = Math.abs(known) > nothing ? [known, ...open] : open;
  return all.length === 1 ? (all[0] ?? 0) : `(${all.join(' + ')})`;
}

function times(a: Term, b: Term): Term {
  if (typeof b === 'number') return typeof a === 'number' ? a * b : times(b, a);
  if (typeof a === 'string') return `${a}*${b}`;
  return Math.abs(a) < nothing ? 0 : a === 1 ? b : `${a}*${b}`;
}

const dotted = (a: Terms, b: Terms): Term => sum(times(a[0], b[0]), times(a[1], b[1]), times(a[2], b[2]));

function turned(axis: Vector, angle: string, vector: Terms): Terms {
  const ofKnown = (known: Vector): Terms => {
    const along = dot(axis, known);
    const [across, aside] = [stepped(known, axis, -along, axis, 0), cross(axis, known)];
    const part = (at: 0 | 1 | 2): Term =>
      sum(axis[at] * along, times(across[at], `cos(${angle})`), times(aside[at], `sin(${angle})`));
    return [part(0), part(1), part(2)];
  };
  if (vector.every((part) => typeof part === 'number')) return ofKnown(vector as Vector);
  const [first, second, third] = [ofKnown([1, 0, 0]), ofKnown([0, 1, 0]), ofKnown([0, 0, 1])];
  const part = (at: 0 | 1 | 2): Term => dotted([first[at], second[at], third[at]], vector);
  return [part(0), part(1), part(2)];
}

/** `amounts` are each motion's angle or length, as formulas. The result uses the parameters dist, poni1 and poni2. */
export function goniometerFormulas(pose: Pose, amounts: string[]): Record<string, string> {
  let axes: [Terms, Terms, Terms] = detectorAxes(pose);
  let [dist, poni1, poni2]: Terms = ['dist', 'poni1', 'poni2'];
  pose.motions.forEach(({ kind, axis }, index) => {
    const [along, amount = ''] = [unit(axis), amounts[index]];
    // An arm turns about the sample, and so leaves the sample where it is in the detector's frame.
    if (kind === 'arm')
      axes = [turned(along, amount, axes[0]), turned(along, amount, axes[1]), turned(along, amount, axes[2])];
    if (kind === 'arm') return;
    const travel = (of: Terms, sign: number): Term => times(times(sign, dotted(along, of)), amount);
    [poni1, poni2, dist] = [
      sum(poni1, travel(axes[0], -1)),
      sum(poni2, travel(axes[1], -1)),
      sum(dist, travel(axes[2], 1)),
    ];
  });
  const [first, second, normal] = axes;
  const angle = (y: Term, x: Term): string => `arctan2(${y}, ${x})`;
  // Taken against the direction that rot3 gives, rot1 makes up for it where rot2 is a right angle.
  const level: Terms = [times(-1, first[1]), first[0], 0];
  const rotations = pose.motions.some(({ kind }) => kind === 'arm')
    ? [
        angle(dotted(normal, level), dotted(second, level)),
        angle(first[2], `sqrt((${first[0]})**2 + (${first[1]})**2)`),
        angle(first[1], first[0]),
      ]
    : ['rot1', 'rot2', 'rot3'];
  const [rot1 = '', rot2 = '', rot3 = ''] = rotations;
  return {
    dist_expr: `${dist}`,
    poni1_expr: `${poni1}`,
    poni2_expr: `${poni2}`,
    rot1_expr: rot1,
    rot2_expr: rot2,
    rot3_expr: rot3,
  };
}
