// A ring of another substance has no known angle, but it has the same one on every panel, and so ties them together.
import { groupsOf, leastBy, middleOf } from '../../../base/numbers.ts';
import { captureBodies, type Scene } from './capture.ts';
import type { Indexed } from './index-rings.ts';
import { isOnLine, matchesOf, type Match } from './marks.ts';
import type { Body, Rig, RigLine, Unknown } from './rig.ts';
import { lineUnknowns } from './unknowns.ts';

const fewestMarks = 12;
const mostLines = 12;
/** In units of the marks' scale, from any other line. */
const leastRoom = 6;

const bodyOf = (bodies: readonly Body[], { module }: Pick<Match, 'module'>): number =>
  bodies.findIndex(({ panels }) => panels.includes(module));

/** The 2θ at which marks crowd that lie on no line. */
function crowdsIn(given: Match[], scale: number): number[] {
  const crowds: number[] = [];
  let loose = given.filter(({ isAligned, miss }) => isAligned && Math.abs(miss) > leastRoom * scale);
  const within = ({ twoTheta, point }: Match, pixels: number): Match[] =>
    loose.filter((other) => Math.abs(other.twoTheta - twoTheta) < pixels * scale * point.gradient);
  while (crowds.length < mostLines) {
    const densest = leastBy(loose, (match) => -within(match, 1.5).length);
    const crowd = densest ? within(densest, 1.5) : [];
    if (!densest || crowd.length < fewestMarks) break;
    const around = new Set(within(densest, 1.5 * leastRoom));
    if (crowd.length > 0.5 * around.size) crowds.push(middleOf(crowd, ({ twoTheta }) => twoTheta));
    loose = loose.filter((match) => !around.has(match));
  }
  return crowds;
}

const sorted = (lines: RigLine[]): RigLine[] => lines.toSorted((a, b) => b.spacing - a.spacing);

/** The rig with such rings among its lines, where two bodies show them. */
export function withForeignRings({ rig, matches, bodies, reference }: Indexed, scene: Scene, unknowns: Unknown[]): Rig {
  const { shots, marks, scale } = scene;
  const all = reference ? [reference, ...bodies] : [];
  const placed = groupsOf(matches, (match) => bodyOf(all, match)).filter(
    (own) => own.filter((match) => isOnLine(match, scale)).length >= Math.max(fewestMarks, 0.2 * own.length),
  );
  const spacingAt = (twoTheta: number): number => (5e9 * (rig.geometry.beam.wavelength ?? NaN)) / Math.sin(twoTheta / 2);
  const found = all.length > 1 ? crowdsIn(placed.flat(), scale) : [];
  if (found.length === 0) return rig;

  const wider = { ...rig, lines: sorted([...rig.lines, ...found.map((at) => ({ spacing: spacingAt(at), own: null }))]) };
  const tied = captureBodies(wider, scene, [...unknowns, ...lineUnknowns(wider)], all);
  const onLines = matchesOf(tied, shots, marks).filter((match) => isOnLine(match, scale));
  const isShared = (line: number): boolean =>
    groupsOf(
      onLines.filter(({ point }) => point.line === line),
      (match) => bodyOf(all, match),
    ).filter(({ length }) => length >= fewestMarks / 2).length > 1;
  const lines = tied.lines.filter(({ own }, line) => own !== null || isShared(line));
  return lines.length > rig.lines.length ? { ...tied, lines: sorted(lines) } : rig;
}
