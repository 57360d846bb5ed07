// Fits what the rings determine, holds the rest, and lets the σ allow for what was held.
import { groupsOf } from '../../../base/numbers.ts';
import { equationsOf, isOutlier, weightOf, type Grid, type LinearFit } from '../refine.ts';
import { excessOf, stretchesOf } from '../stretches.ts';
import { wholeCovariance, withHiddenErrors, withShifts } from '../uncertainty.ts';
import { adjust, linearised, restrain, type JointFit, type Sighting } from './adjust.ts';
import { valueOf, withValues, type Rig, type Shot, type Unknown } from './rig.ts';

export interface JointSolution extends JointFit {
  held: Unknown[];
  /** With the covariance of all that the rings show, and of what was held. */
  whole: LinearFit;
}

/** An unknown is open if the rings leave it this share of its tolerance. */
const openShare = 0.3;
/** In σ. However vague it is, it is not given up for a value that the rings contradict. */
const plainDeviations = 3;
/** Of the tolerances, once they only have to keep the equations sound. */
const loose = 100;
const stretchAngle = Math.PI / 16;

/** Holding one of a body's motions may well settle its others, so each round takes one from each. */
function openUnknowns({ rig, unknowns, points, size }: JointFit, excess: number): Unknown[] {
  const data = equationsOf(points, size, (row) => weightOf(row) / excess);
  const held = new Set<Unknown>();
  for (;;) {
    const equations = data.copy();
    const pinned = unknowns.map((each) => (held.has(each) ? { ...each, tolerance: 1e-5 * each.tolerance } : each));
    restrain(equations, rig, pinned, 1);
    const factor = equations.factor(1e-13);
    const [change, inverse] = [factor.solve(equations.right), factor.inverse()];
    const open = unknowns.filter((unknown, at) => {
      const sigma = Math.sqrt(inverse[at]?.[at] ?? NaN);
      const away = Math.abs(valueOf(rig, unknown) + (change[at] ?? 0) - unknown.usual);
      return !held.has(unknown) && sigma > openShare * unknown.tolerance && away < plainDeviations * sigma;
    });
    // While the bodies are loose, they blur what the whole detector does.
    const ofBodies = open.flatMap((unknown) => (unknown.of === 'body' ? unknown : []));
    const firsts = groupsOf(ofBodies, ({ body }) => body.panels[0] ?? 0).map(([first]) => first);
    const next = firsts.length > 0 ? firsts : open.slice(0, 1);
    if (next.length === 0) return [...held];
    for (const unknown of next) held.add(unknown);
  }
}

/** How the fitted unknowns would have come out, had each of the held ones been off by its tolerance. */
function shiftsByHeld(fit: JointFit, shots: readonly Shot[], held: readonly Unknown[]): number[][] {
  const { points, size, rig } = fit;
  const factor = equationsOf(points, size, weightOf).factor(1e-13);
  const pulls = held.map(() => new Array<number>(size).fill(0));
  linearised(rig, shots, points, held).forEach(({ slopes, columns }, at) => {
    const row = points[at];
    if (!row) return;
    columns.forEach((column, i) => {
      const [pull = [], force] = [pulls[column], weightOf(row) * (slopes[i] ?? 0) * (held[column]?.tolerance ?? 0)];
      row.columns.forEach((own, j) => (pull[own] = (pull[own] ?? 0) + force * (row.slopes[j] ?? 0)));
    });
  });
  return pulls.map((pull) => factor.solve(pull));
}

function excessIn(fit: JointFit): number {
  const points = fit.points.filter((point) => !isOutlier(point));
  return excessOf(
    stretchesOf({ ...fit, points }, stretchAngle, ({ module }) => module),
    fit.size,
  );
}

export function fitDetermined(
  grid: Grid,
  start: Rig,
  shots: readonly Shot[],
  sightings: readonly Sighting[],
  unknowns: Unknown[],
): JointSolution {
  const believing = adjust(start, shots, sightings, unknowns, 1);
  const held = openUnknowns(believing, excessIn(believing));
  const free = unknowns.filter((unknown) => !held.includes(unknown));
  const from = withValues(
    believing.rig,
    held,
    held.map(({ usual }) => usual),
  );
  const fit = adjust(from, shots, sightings, free, loose);
  let covariance: LinearFit['covariance'] | undefined;
  const whole = (): LinearFit['covariance'] =>
    withShifts(withHiddenErrors(grid, fit, wholeCovariance(grid, fit)), shiftsByHeld(fit, shots, held));
  return { ...fit, held, whole: { ...fit, covariance: (a, b) => (covariance ??= whole())(a, b) } };
}
