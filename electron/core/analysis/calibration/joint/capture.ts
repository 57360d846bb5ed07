// Brings a rough rig to within a pixel, by drawing the marks to their nearest lines ever more choosily.
import { clamp, groupsOf, leastBy, middleOf, range } from '../../../base/numbers.ts';
import { equationsOf } from '../refine.ts';
import { linearised, restrain, steppedBy } from './adjust.ts';
import { everyFew, matchesOf, reachedAngles, rematched, scoreOf, type Marks, type Match } from './marks.ts';
import type { Body, Rig, Shot, Unknown } from './rig.ts';

export interface Scene extends Marks {
  shots: Shot[];
}

/** In pixels. A body is looked for this far from its nominal place. */
const widestMiss = 60;
const narrowing = 0.6;
/** Neighbouring marks err together, so this many count as one. */
const marksAsOne = 5;

function drawn(rig: Rig, { shots }: Scene, matches: Match[], unknowns: Unknown[], blur: number): Rig {
  const near = matches.filter(({ isAligned, miss }) => isAligned && Math.abs(miss) < 4 * blur);
  const rows = linearised(rig, shots, near, unknowns).map((row, at) => ({ ...row, deviation: near[at]?.miss ?? 0 }));
  const weightOf = ({ deviation: miss }: { deviation: number }): number =>
    1 / (marksAsOne * blur ** 2 * (1 + (miss / blur / 1.5) ** 2) ** 2);
  const equations = equationsOf(rows, unknowns.length, weightOf);
  restrain(equations, rig, unknowns, 1);
  return steppedBy(rig, shots, unknowns, equations.factor(1e-12).solve(equations.right));
}

/** `widest` is how far the marks may be from their lines at first. By default that is as far as tells them apart. */
export function capture(start: Rig, scene: Scene, unknowns: Unknown[], widest = Infinity): Rig {
  const { shots, marks, scale } = scene;
  let rig = start;
  const gap = middleOf(matchesOf(rig, shots, everyFew(marks, 200)), (match) => match.gap || 0);
  for (let blur = Math.max(scale, Math.min(gap / 5, widest)) / narrowing; blur > scale; ) {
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
    ) / few.length - 0.08 * Math.log1p(Math.abs(offset) / blur);
  const best = leastBy(offsets, (offset) => -meritOf(offset)) ?? 0;
  return matches.map((match) => rematched(match, angles, best));
}

/** As `capture`, where each of the bodies may be further from its place than the rings are apart. */
export function captureBodies(start: Rig, scene: Scene, unknowns: Unknown[], bodies: readonly Body[]): Rig {
  const { shots, marks, scale } = scene;
  const bodyOf = ({ module }: Match): number => bodies.findIndex(({ panels }) => panels.includes(module));
  let best = { rig: start, score: -Infinity };
  for (let round = 0; round < 3; round++) {
    const matches = matchesOf(best.rig, shots, marks);
    const gap = middleOf(matches, (match) => match.gap || 0);
    const blur = clamp(gap / 8, 1.5 * scale, 5 * scale);
    const angles = reachedAngles(best.rig);
    const voted = groupsOf(matches, bodyOf).flatMap((own) => atBestOffset(own, angles, blur));
    let rig = best.rig;
    for (let pass = 0; pass < 2; pass++) rig = drawn(rig, scene, voted, unknowns, blur);
    rig = capture(rig, scene, unknowns, 2 * blur);
    const score = scoreOf(matchesOf(rig, shots, marks), scale);
    const gain = score - best.score;
    if (gain > 0) best = { rig, score };
    if (!(gain > 0.02 * marks.length)) break;
  }
  return best.rig;
}
