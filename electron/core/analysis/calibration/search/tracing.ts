// Joins features into curves, before anything is known of the geometry. A curve grows from a seed by taking the
// features that it predicts well, so it crosses gaps and shadows and needs no continuous ridge.
import { norm } from '../../../base/numbers.ts';
import { arcOf, type Arc } from './arc.ts';
import { Conic, type Frame } from './conic.ts';
import { apart, Neighbourhood, type Feature, type Spot } from './features.ts';

interface Curve {
  conic: Conic;
  members: Feature[];
}

// In pixels of the binned image.
const scatter = 0.35;
const greatestDoubt = 1.4;
const widestGate = 2.2;

const fewestMembers = 8;
const mostArcsInLevel = 40;
const mostLineSeeds = 300;
const mostSpotSeeds = 100;
const leastSpotSignificance = 6;
/** A ring stands out far more at the binning that suits its width than at a finer one. */
const outshines = (coarse: Feature, fine: Feature): boolean =>
  coarse.significance > fine.significance * (coarse.scale / fine.scale) ** 1.4;
const isRound = ({ normalX, normalY }: Feature): boolean => normalX === 0 && normalY === 0;

/** Traces the features of one binning. */
class Tracer {
  private readonly all: Neighbourhood<Feature>;
  readonly taken = new Set<Feature>();

  constructor(
    features: readonly Feature[],
    private readonly scale: number,
  ) {
    this.all = new Neighbourhood(features, 24 * scale);
  }

  /** Also counts the near misses: a curve that only meets features by chance has more of those than members. */
  private gather(
    conic: Conic,
    frame: Frame,
    reach: number,
    trustsNormals: boolean,
  ): { members: Feature[]; misses: number } {
    const { scale } = this;
    const members: Feature[] = [];
    let misses = 0;
    for (const feature of this.all.around(frame, reach)) {
      if (!conic.measure(feature, 2 * widestGate * scale) || apart(feature, frame) > reach) continue;
      const turn = Math.abs(feature.normalX * conic.normalY - feature.normalY * conic.normalX);
      if (trustsNormals && turn > 0.35) continue;
      const doubt = conic.doubtAt(feature) / scale;
      const share = Math.abs(conic.distance) / scale / Math.min(widestGate, 2.7 * norm(doubt, scatter));
      if (!(doubt < greatestDoubt && share < 3)) continue;
      if (share < 1 && !this.taken.has(feature)) members.push(feature);
      else misses++;
    }
    return { members, misses };
  }

  /** The curve that the seeds grow into, and whether it is more than chance. */
  grow(frame: Frame, seeds: Feature[]): Curve & { isReal: boolean } {
    const isOfSpots = seeds.length > 1;
    let members = seeds;
    let conic = new Conic(frame, members, scatter * this.scale, 0);
    let reach = Math.max(8 * this.scale, ...seeds.map((seed) => 4 * apart(seed, frame)));
    let misses = 0;
    for (let pass = 0, idle = 0; pass < 20 && idle < (members.length < 6 ? 1 : 2); pass++, reach *= 2) {
      const next = this.gather(conic, frame, reach, !isOfSpots);
      idle = next.members.length > members.length * 1.02 ? 0 : idle + 1;
      ({ members, misses } = next);
      conic = new Conic(frame, members, scatter * this.scale, conic.c);
      if (misses > 0.7 * members.length + 1) break;
    }
    // Spots are free to lie anywhere, so more of them are needed.
    const isReal = members.length >= fewestMembers + (isOfSpots ? 2 * misses + 2 : 0) && misses < 0.5 * members.length;
    return { conic, members, isReal };
  }

  /** Tries the seed between each pair of neighbours that lie nearly in line with it. */
  growFromSpot(seed: Feature): Curve | undefined {
    let near: Feature[] = [];
    for (let reach = 16 * this.scale; near.length < 12 && reach < 300 * this.scale; reach *= 1.5) {
      near = this.all
        .within(seed, reach)
        .filter((other) => !this.taken.has(other) && apart(other, seed) > 4 * this.scale);
    }
    near = near.sort((a, b) => apart(a, seed) - apart(b, seed)).slice(0, 12);
    for (const [index, a] of near.entries()) {
      for (const b of near.slice(0, index)) {
        const [toA, toB] = [apart(a, seed), apart(b, seed)];
        const x = (a.x - seed.x) / toA - (b.x - seed.x) / toB;
        const y = (a.y - seed.y) / toA - (b.y - seed.y) / toB;
        const length = norm(x, y);
        if (length < 2 * Math.cos(0.25)) continue;
        const curve = this.grow({ x: seed.x, y: seed.y, normalX: -y / length, normalY: x / length }, [seed, a, b]);
        if (curve.isReal) return curve;
      }
    }
    return undefined;
  }
}

function traceLevel(features: readonly Feature[], scale: number, finer: Feature[], joinsSpots: boolean): Curve[] {
  const known = new Neighbourhood(finer, 8 * scale);
  const isNew = (feature: Feature): boolean =>
    !known.within(feature, 3 * scale).some((other) => !outshines(feature, other));
  const tracer = new Tracer(features, scale);
  const curves: Curve[] = [];
  const keep = (curve: Curve): void => {
    for (const member of curve.members) tracer.taken.add(member);
    if (curve.members.filter(isNew).length > 0.35 * curve.members.length) curves.push(curve);
  };
  const tried = new Set<Feature>();
  let seeds = 0;
  for (const seed of features) {
    if (seeds >= mostLineSeeds || curves.length >= mostArcsInLevel) break;
    if (isRound(seed) || tried.has(seed) || tracer.taken.has(seed) || !isNew(seed)) continue;
    seeds++;
    const curve = tracer.grow(seed, [seed]);
    if (curve.isReal) keep(curve);
    else for (const member of curve.members.slice(0, 20)) tried.add(member);
  }
  if (!joinsSpots) return curves;
  // From the whole list and not only its head, since the brightest spots need not be the densest.
  const loose = features.filter(
    (feature) => feature.significance > leastSpotSignificance && !tracer.taken.has(feature) && isNew(feature),
  );
  const stride = Math.ceil(loose.length / mostSpotSeeds / 2);
  for (const seed of loose.filter((_, index) => index % stride === 0 || index < mostSpotSeeds / 2)) {
    const curve = tracer.taken.has(seed) ? undefined : tracer.growFromSpot(seed);
    if (curve) keep(curve);
  }
  return curves;
}

/** The heaviest first. A curve that shows at several binnings comes from the one that suits it. Joining spots is slower. */
export function traceArcs(levels: readonly Feature[][], joinsSpots: boolean): Arc[] {
  let kept: (Curve & { scale: number })[] = [];
  levels.forEach((features, level) => {
    const scale = 2 ** level;
    const curves = traceLevel(
      features,
      scale,
      kept.flatMap(({ members }) => members),
      joinsSpots,
    );
    const coarser = new Neighbourhood(
      curves.flatMap(({ members }) => members),
      8 * scale,
    );
    const isOutshone = (feature: Feature): boolean =>
      coarser.within(feature, 3 * scale).some((other) => outshines(other, feature));
    kept = kept.filter(({ members }) => members.filter(isOutshone).length < 0.7 * members.length);
    kept.push(...curves.map((curve) => ({ ...curve, scale })));
  });
  const arcs = kept.flatMap(({ conic, members, scale }) => {
    const measure = (point: Spot): Conic => {
      conic.measure(point);
      return conic;
    };
    return arcOf(members, scale, measure, conic.c, conic.centre()) ?? [];
  });
  return arcs.sort((a, b) => b.weight - a.weight);
}
