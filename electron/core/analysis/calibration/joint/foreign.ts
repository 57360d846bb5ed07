// A ring of another substance has no known angle, but it has the same one on every panel, and so ties them together.
import { groupsOf, leastBy, middleOf } from '../../../base/numbers.ts';
import { capture, captureBodies, type Scene } from './capture.ts';
import { explainedShare, isOnLine, matchesOf, type Match } from './marks.ts';
import { bodyOf, type Body, type Rig, type RigLine, type Unknown } from './rig.ts';
import { lineUnknowns } from './unknowns.ts';

const fewestMarks = 12;
const mostLines = 12;
/** Of a body's marks. With so many on lines, its other rings are taken to be where they belong. */
const placedShare = 0.2;
const mostRounds = 3;
/** In units of the marks' scale, from any other line. */
const leastRoom = 6;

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

/** The rig with the rings that these marks show among its lines. They must be those of a body that is in its place. */
function withRingsOf(rig: Rig, matches: Match[], scale: number): Rig {
  const wavelength = rig.geometry.beam.wavelength ?? NaN;
  const found = crowdsIn(matches, scale).map((angle) => ({
    spacing: (5e9 * wavelength) / Math.sin(angle / 2),
    own: null,
  }));
  return { ...rig, lines: sorted([...rig.lines, ...found]) };
}

/** Without such rings as only one body shows. */
function withSharedRings(rig: Rig, { shots, marks, scale }: Scene, bodies: readonly Body[]): Rig {
  const onLines = matchesOf(rig, shots, marks).filter((match) => isOnLine(match, scale));
  const isShared = (line: number): boolean =>
    groupsOf(
      onLines.filter(({ point }) => point.line === line),
      (match) => bodyOf(bodies, match),
    ).filter(({ length }) => length >= fewestMarks / 2).length > 1;
  return { ...rig, lines: sorted(rig.lines.filter(({ own }, line) => own !== null || isShared(line))) };
}

/** Moves the bodies onto the lines. The reference's other rings count from the start, and then those of each placed body. */
export function tieBodies(
  start: Rig,
  scene: Scene,
  unknowns: Unknown[],
  reference: Body,
  bodies: readonly Body[],
): Rig {
  const { shots, marks, scale } = scene;
  const ofPlaced = (rig: Rig, some: typeof marks): Match[] =>
    groupsOf(matchesOf(rig, shots, some), (match) => bodyOf(bodies, match))
      .filter((own) => explainedShare(own, scale) > placedShare)
      .flat();
  const own = marks.filter(({ module }) => reference.panels.includes(module));
  const whole = unknowns.filter(({ of }) => of !== 'body');
  let rig = withRingsOf(start, ofPlaced(capture(start, { ...scene, marks: own }, whole, 2 * scale), own), scale);
  for (let round = 1; ; round++) {
    rig = captureBodies(rig, scene, [...unknowns, ...lineUnknowns(rig)], bodies);
    const wider = round < mostRounds ? withRingsOf(rig, ofPlaced(rig, marks), scale) : rig;
    if (wider.lines.length === rig.lines.length) return withSharedRings(rig, scene, bodies);
    rig = wider;
  }
}
