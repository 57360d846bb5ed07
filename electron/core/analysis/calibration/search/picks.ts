import { NormalEquations } from '../../../base/least-squares.ts';
import { groupsOf, leastBy, meanOf, norm } from '../../../base/numbers.ts';
import type { Arc } from './arc.ts';
import { Cone, fitCone } from './cone.ts';
import type { Spot } from './features.ts';

/** A point that the user put on a ring, with the index of its line. */
export interface RingPick extends Spot {
  line: number;
}

/** How well a hand places a point, in pixels. */
const pickNoise = 2;

/** Whether each pick is nearer to its own line than to any other. */
export function agreesWithPicks(cone: Cone, picks: readonly RingPick[], angles: readonly number[]): boolean {
  return picks.every((pick) => {
    const angle = 2 * Math.atan(cone.levelAt(pick));
    const nearest = leastBy(angles, (each) => Math.abs(each - angle));
    const pixelsOff = Math.abs(Math.tan((angles[pick.line] ?? NaN) / 2) - cone.levelAt(pick)) / cone.slope;
    return pixelsOff < 2 * pickNoise || (nearest === angles[pick.line] && pixelsOff < 15 * pickNoise);
  });
}

function circleCentre(spots: readonly Spot[]): Spot | undefined {
  if (spots.length < 3) return undefined;
  const equations = new NormalEquations(3);
  for (const { x, y } of spots) equations.add([2 * x, 2 * y, 1], x * x + y * y, 1);
  const [x = NaN, y = NaN] = equations.factor().solve(equations.right);
  return Number.isFinite(x + y) ? { x, y } : undefined;
}

/** From the picks alone: three on one ring, or one and a centre. */
export function coneThrough(
  picks: readonly RingPick[],
  angles: readonly number[],
  roughCentre: Spot | undefined,
): Cone | undefined {
  const rings = groupsOf(picks, ({ line }) => line);
  const fullest = leastBy(rings, (ring) => -ring.length);
  const centre = fullest && (circleCentre(fullest) ?? roughCentre);
  if (!centre) return undefined;
  const radius = meanOf(fullest, ({ x, y }) => norm(x - centre.x, y - centre.y));
  const start = new Cone([
    centre.x,
    centre.y,
    0,
    0,
    Math.log(radius / Math.tan(Math.min(angles[fullest[0].line] ?? NaN, 1.3))),
  ]);
  const arcs = rings.map((samples): [Arc, number] => [
    { samples, noise: pickNoise, scale: 1, significance: 1, weight: 1, centre },
    Math.tan((angles[samples[0].line] ?? NaN) / 2),
  ]);
  const { cone } = fitCone(new Map(arcs), start, 50);
  return agreesWithPicks(cone, picks, angles) ? cone : undefined;
}
