import { anglesOf } from '../../../../model/calibrants/calibrants.ts';
import type { Calibrant } from '../../../../model/recipe/calibrant.ts';
import { norm } from '../../../base/numbers.ts';
import { absencesUnder, leastCostOf, type Absences } from './absences.ts';
import type { Cone } from './cone.ts';
import type { SearchGrid } from './grid.ts';
import type { Indexing } from './indexing.ts';

export interface Candidate extends Indexing, Absences {
  /** The merit, less what speaks against it. */
  score: number;
}

/** A distance in pixels, how far off it may be as a ratio's logarithm, and the most that it can count. */
export interface DistanceBelief {
  distance: number;
  spread: number;
  weight: number;
}

/** A rival must be at least e⁴, about 50 times, less likely. */
export const clearMargin = 4;
const mostWeighed = 40;

/** People give the distance along the beam or along the normal, so either will do. */
function disbeliefIn({ distance, cosine }: Cone, { distance: given, spread, weight }: DistanceBelief): number {
  const error = Math.max(0, Math.log(given / distance), Math.log((distance * cosine) / given));
  return Math.min(weight, 0.5 * (error / spread) ** 2);
}

function isSame(a: Indexing, b: Indexing): boolean {
  const [one, other] = [a.cone, b.cone];
  const shared = [...a.lines].filter(([ring]) => b.lines.has(ring));
  const agree = shared.filter(([ring, line]) => b.lines.get(ring) === line).length;
  const tiltApart = norm(one.sineX - other.sineX, one.sineY - other.sineY);
  if (agree > 0.8 * shared.length && (tiltApart < 0.1 || shared.length === 1)) return true;
  return (
    Math.abs(Math.log(one.distance / other.distance)) < 0.004 &&
    tiltApart < 0.02 &&
    norm(one.x - other.x, one.y - other.y) < 3
  );
}

/** The best indexing and its close rivals, the best first. */
export async function rankIndexings(
  grid: SearchGrid,
  calibrant: Calibrant,
  indexings: readonly Indexing[],
  belief?: DistanceBelief,
): Promise<Candidate[]> {
  const angles = anglesOf(calibrant, grid.template.wavelength ?? NaN);
  const hopefuls = indexings.map((indexing) => {
    const believed = indexing.merit - (belief ? disbeliefIn(indexing.cone, belief) : 0);
    return { indexing, believed, bound: believed - leastCostOf(grid, angles, indexing) };
  });
  const candidates: Candidate[] = [];
  for (const { indexing, believed, bound } of hopefuls.sort((a, b) => b.bound - a.bound)) {
    if (bound < Math.max(...candidates.map(({ score }) => score)) - clearMargin) break;
    if (candidates.some((each) => isSame(each, indexing))) continue;
    // The first that there is no time to look at stands for all the rest.
    const unweighed = { cost: believed - bound, missing: [], expected: 0, endsEarly: true };
    const absences = candidates.length < mostWeighed ? await absencesUnder(grid, calibrant, indexing) : unweighed;
    candidates.push({ ...indexing, ...absences, score: believed - absences.cost });
    if (candidates.length > mostWeighed) break;
  }
  return candidates.sort((a, b) => b.score - a.score);
}
