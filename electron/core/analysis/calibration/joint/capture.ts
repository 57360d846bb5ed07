// Brings a rough rig to within a pixel, by drawing the marks to their nearest lines ever more choosily.
import { NormalEquations } from '../../../base/least-squares.ts';
import { clamp, groupsOf, leastBy, middleOf, range } from '../../../base/numbers.ts';
import { linearised, restrain, steppedBy } from './adjust.ts';
import {
  everyFew,
  explainedShare,
  matchesOf,
  reachedAngles,
  rematched,
  scoreOf,
  type Marks,
  type Match,
} from './marks.ts';
import { bodyOf, type Body, type Rig, type Shot, type Unknown } from './rig.ts';

export interface Scene extends Marks {
  shots: Shot[];
}

/** In pixels. A body is looked for this far from its nominal place. */
const widestMiss = 60;
/** Of a body's marks. With so many on lines, it is where it belongs. */
const foundShare = 0.6;
const narrowing = 0.6;
/** Neighbouring marks err together, so this many count as one. */
const marksAsOne = 5;

function drawn(rig: Rig, { shots }: Scene, matches: Match[], unknowns: Unknown[], blur: number): Rig {
  const near = matches.filter(({ isAligned, miss }) => isAligned && Math.abs(miss) < 4 * blur);
  const equations = new NormalEquations(unknowns.length);
  linearised(rig, shots, near, unknowns).forEach(({ slopes, residual, columns }, at) => {
    const trust = 1 / (1 + ((near[at]?.miss ?? 0) / blur / 1.5) ** 2) ** 2;
    equations.add(slopes, -residual, trust / (marksAsOne * blur ** 2), columns);
  });
  restrain(equations, rig, unknowns, 1);
  return steppedBy(rig, shots, unknowns, equations.factor(1e-12).solve(equations.right));
}

/** `widest` is how far the marks may be from their lines at first. By default that is as far as tells them apart. */
export function capture(start: Rig, scene: Scene, unknowns: Unknown[], widest = Infinity): Rig {
  const { shots, marks, scale } = scene;
  let rig = start;
  const gap = middleOf(matchesOf(rig, shots, everyFew(marks, 200)), (match) => match.gap || 0);
  for (let blur = Math.max(scale, Math.min(gap / 5, widest)) / narrowing; blur > scale;) {
    blur = Math.max(scale, blur * narrowing);
    for (let pass = 0; pass < 2; pass++) rig = drawn(rig, scene, matchesOf(rig, shots, marks), unknowns, blur);
  }
  return rig;
}

/** For one body's marks: the same, matched at the common offset that suits them best. Nearer is likelier. */
function atBestOffset(matches: Match[], angles: readonly number[], blur: number): Match[] {
  const few = everyFew(matches, 150);
  const steps = Math.ceil(widestMiss / blur);
  const offsets = range(2 * steps + 1).map((step) => (step - steps) * blur);
  const meritOf = (offset: number): number =>
    scoreOf(
      few.map((match) => rematched(match, angles, offset)),
      blur,
    ) /
      few.length -
    0.08 * Math.log1p(Math.abs(offset) / blur);
  const best = leastBy(offsets, (offset) => -meritOf(offset)) ?? 0;
  return matches.map((match) => rematched(match, angles, best));
}

/** As `capture`, where a body may be further from its place than the rings are apart. Only one that is lost looks afar. */
export function captureBodies(start: Rig, scene: Scene, unknowns: Unknown[], bodies: readonly Body[]): Rig {
  const { shots, marks, scale } = scene;
  const judged = (rig: Rig): { rig: Rig; matches: Match[]; score: number } => {
    const matches = matchesOf(rig, shots, marks);
    return { rig, matches, score: scoreOf(matches, scale) };
  };
  const gap = middleOf(matchesOf(start, shots, everyFew(marks, 200)), (match) => match.gap || 0);
  const blur = clamp(gap / 8, 1.5 * scale, 5 * scale);
  let best = judged(capture(start, scene, unknowns, 1.5 * blur));
  for (const round of range(3)) {
    const byBody = (matches: Match[]): Match[][] => groupsOf(matches, (match) => bodyOf(bodies, match));
    const isLost = byBody(best.matches).map((own) => explainedShare(own, scale) < foundShare);
    if (!isLost.includes(true)) break;
    // A lost body has been drawn to the wrong rings, so it sets out afresh.
    const rig = round === 0 ? start : best.rig;
    const angles = reachedAngles(rig);
    const voted = byBody(matchesOf(rig, shots, marks)).flatMap((own, at) =>
      isLost[at] || round === 0 ? atBestOffset(own, angles, blur) : own,
    );
    const drawnTo = range(2).reduce((from) => drawn(from, scene, voted, unknowns, blur), rig);
    const next = judged(capture(drawnTo, scene, unknowns, 1.5 * blur));
    const gain = next.score - best.score;
    if (gain > 0) best = next;
    if (round > 0 && !(gain > 0.02 * marks.length)) break;
  }
  return best.rig;
}
