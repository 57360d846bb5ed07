// Gives a family's rings their lines. One ring is tried as each line in turn; the others then follow, as far as the
// fit so far predicts them, and branch where it does not.
import { slopesOf, type Minimum } from '../../../base/least-squares.ts';
import { leastBy, range, sumOf } from '../../../base/numbers.ts';
import { Cone, coneSteps, fitCone } from './cone.ts';
import type { Family, SeenRing } from './families.ts';

/** One way of indexing a family. */
export interface Indexing {
  family: Family;
  cone: Cone;
  /** The index of each matched ring's line. */
  lines: ReadonlyMap<SeenRing, number>;
  /** The logarithm of how much likelier this makes the rings' positions than chance does. */
  evidence: number;
  /** The same against all of them being foreign, which compares indexings of different families. */
  merit: number;
}

type Fitted = Minimum & { cone: Cone };

const mostFittedArcs = 18;
const mostAnchors = 3;
const mostBranches = 60;

class Indexer {
  readonly found: Indexing[] = [];
  private readonly fitted: { ring: SeenRing; arcs: SeenRing[number][] }[];
  private readonly free: Fitted;
  private branches = 0;

  /** `levels` holds the lines' tan θ. */
  constructor(
    private readonly family: Family,
    private readonly levels: readonly number[],
  ) {
    // Each ring's best arc comes before its second, and inner rings before the crowded outer ones.
    const ranked = family.rings.flatMap((ring, index) =>
      ring.map((arc, rank) => ({ arc, merit: arc.weight / (1 + rank) / (3 + index) })),
    );
    const chosen = ranked
      .sort((a, b) => b.merit - a.merit)
      .slice(0, mostFittedArcs)
      .map(({ arc }) => arc);
    this.fitted = family.rings.map((ring) => ({ ring, arcs: ring.filter((arc) => chosen.includes(arc)) }));
    this.free = this.fit(new Map(), family.cone, 10);
  }

  private fit(lines: ReadonlyMap<SeenRing, number>, start: Cone, steps: number): Fitted {
    const levels = new Map<SeenRing[number], number | undefined>();
    for (const { ring, arcs } of this.fitted) {
      const line = lines.get(ring);
      // A coarser arc may be a blend of two rings, so it lends its shape alone.
      for (const arc of arcs)
        levels.set(arc, line === undefined || arc.scale > 2 * ring[0].scale ? undefined : this.levels[line]);
    }
    return fitCone(levels, start, steps);
  }

  /** The lines that the ring could be, the nearest first, and how far it may be from its line, in pixels. */
  private candidatesFor([arc]: SeenRing, { cone, factor }: Fitted): { lines: number[]; gate: number } {
    const { level, slope } = cone.levelOf(arc);
    const problem = {
      steps: coneSteps,
      residuals: (values: readonly number[]) => [new Cone(values).levelOf(arc).level],
    };
    const doubt = Math.sqrt(factor.varianceOf(slopesOf(problem, cone.values, [level]).flat())) / slope;
    // Real rings wander, so their samples are far from independent.
    const gate = 10 * doubt + 1.2 + 0.5 * arc.scale;
    const offset = (line: number): number => Math.abs((this.levels[line] ?? 0) - level) / slope;
    const lines: number[] = [];
    for (let line = 0; line < this.levels.length; line++) if (offset(line) < gate) lines.push(line);
    return { lines: lines.sort((a, b) => offset(a) - offset(b)), gate };
  }

  /** The chance that a ring is not the calibrant's. */
  private foreignness([arc]: SeenRing): number {
    return 0.03 + 0.8 * (1 - Math.sqrt(arc.weight / this.family.heaviest)) ** 2;
  }

  private evidenceOf(ring: SeenRing, line: number | undefined, cone: Cone): number {
    const [arc] = ring;
    const foreign = this.foreignness(ring);
    const level = this.levels[line ?? -1];
    if (line === undefined || level === undefined) return Math.log(foreign);
    const { slope } = cone.levelOf(arc);
    const gap = ((this.levels[line + 1] ?? level * 1.1) - (this.levels[line - 1] ?? 0)) / 2;
    const excess = Math.max(0, cone.misfitOf(arc, level) ** 2 - this.free.cone.misfitOf(arc) ** 2);
    const bell = (sigma: number): number => Math.exp(-excess / (2 * sigma * sigma)) / (sigma * Math.sqrt(2 * Math.PI));
    const density = 0.35 * bell(0.3 * arc.noise) + 0.4 * bell(arc.noise) + 0.25 * bell(3 * arc.noise);
    return Math.log(foreign + (1 - foreign) * density * (gap / slope));
  }

  private finish(lines: ReadonlyMap<SeenRing, number>, { cone, factor }: Fitted): void {
    const matches = sumOf(this.family.rings, (ring) => this.evidenceOf(ring, lines.get(ring), cone));
    // Whatever freedom the fit spent on matching lines is no evidence. Samples along a ring err together, so the
    // information that they give is overstated by about one unit for each of the three radial parameters.
    const spent = factor.logVolume() - this.fit(new Map(), cone, 0).factor.logVolume();
    const tilt = 2 * (cone.cosine ** -2 - 1);
    const evidence = matches - Math.max(0, spent - Math.min(3, lines.size)) - tilt;
    const merit = evidence - sumOf(this.family.rings, (ring) => Math.log(this.foreignness(ring)));
    if (Number.isFinite(evidence)) this.found.push({ family: this.family, cone, lines, evidence, merit });
  }

  private extend(lines: ReadonlyMap<SeenRing, number>, start: Cone, steps: number): void {
    const fit = this.fit(lines, start, steps);
    const samples = sumOf(this.fitted, ({ arcs }) => sumOf(arcs, (arc) => arc.samples.length));
    if (!(fit.cost < 3 * this.free.cost + (lines.size > 3 ? 12 : 4) * samples)) return;
    const open = this.family.rings
      .filter((ring) => !lines.has(ring))
      .map((ring) => ({ ring, ...this.candidatesFor(ring, fit) }));
    const reachable = open.filter(({ ring }) => fit.cone.levelOf(ring[0]).level < (this.levels.at(-1) ?? 0));
    const lost = reachable.filter((ring) => ring.lines.length === 0);
    const weightOf = (rings: SeenRing[]): number => sumOf(rings, ([arc]) => arc.weight);
    const isMostlyLost =
      weightOf(lost.map(({ ring }) => ring)) > 0.65 * weightOf([...lines.keys(), ...reachable.map(({ ring }) => ring)]);

    const isSharp = ({ ring, gate }: (typeof open)[number]): boolean => gate < 2.5 * (1.2 + 0.5 * ring[0].scale);
    const settled = open.filter((ring) => ring.lines.length > 0 && isSharp(ring));
    if (settled.length > 0) {
      return this.extend(
        new Map([...lines, ...settled.map(({ ring, lines }) => [ring, lines[0] ?? 0] as const)]),
        fit.cone,
        8,
      );
    }
    if (lost.length > 2 && isMostlyLost) return;
    const doubtful = open.filter(
      ({ ring, lines }) => lines.length > 0 && this.fitted.some((each) => each.ring === ring && each.arcs.length > 0),
    );
    const before = this.found.length;
    // Two rings are tried, since either may be foreign.
    const next = doubtful.sort((a, b) => a.lines.length / a.ring[0].weight - b.lines.length / b.ring[0].weight);
    for (const { ring, lines: candidates } of next.slice(0, lines.size === 1 ? 2 : 1)) {
      for (const line of candidates.filter((each) => ![...lines.values()].includes(each)).slice(0, 8)) {
        if (this.branches++ < mostBranches) this.extend(new Map([...lines, [ring, line]]), fit.cone, 15);
      }
    }
    if (this.found.length === before || lines.size > 2) this.finish(lines, fit);
  }

  anchor(ring: SeenRing, line: number): void {
    const { cone } = this.free;
    const tangent = (level: number): number => Math.tan(Math.min(2 * Math.atan(level), 1.3));
    const factor = tangent(cone.levelOf(ring[0]).level) / tangent(this.levels[line] ?? 0);
    this.branches = 0;
    // Where the tilt is hardly known, the perspective that the family has may be noise, which a long distance magnifies.
    const starts = [0.75, 0.05].map((greatestSine) => cone.scaled(factor, greatestSine));
    const lines = new Map([[ring, line]]);
    const isTilted = (starts[0]?.cosine ?? 1) < 0.98;
    const start = isTilted
      ? leastBy(
          starts.map((each) => this.fit(lines, each, 12)),
          ({ cost }) => cost,
        )?.cone
      : starts[0];
    if (start) this.extend(lines, start, 20);
  }

  /** Strong rings, and inner ones, which have the fewest lines to choose from. */
  anchors(): SeenRing[] {
    const usable = this.fitted.filter(({ ring, arcs }) => arcs.includes(ring[0])).map(({ ring }) => ring);
    const merit = (ring: SeenRing): number => ring[0].weight / (2 + this.family.rings.indexOf(ring));
    return usable.sort((a, b) => merit(b) - merit(a)).slice(0, mostAnchors);
  }
}

/** Every indexing that is not plainly wrong, the best first. `angles` are the lines' 2θ. */
export function indexFamily(family: Family, angles: readonly number[], linesTried = 60): Indexing[] {
  const indexer = new Indexer(
    family,
    angles.map((angle) => Math.tan(angle / 2)),
  );
  const radiusOf = ([arc]: SeenRing): number => {
    const { level, slope } = family.cone.levelOf(arc);
    return level / slope;
  };
  for (const ring of indexer.anchors()) {
    const best = leastBy(indexer.found, ({ evidence }) => -evidence);
    // An anchor that a convincing indexing already explains would only find the same rivals again.
    if (best && best.lines.has(ring) && best.evidence > 20 && best.lines.size > 0.8 * family.rings.length) continue;
    // Lines that would lie within a few pixels of each other could not have been seen apart.
    const isResolved = (line: number): boolean =>
      line < 4 || ((angles[line] ?? 0) / (angles[line - 4] ?? 0) - 1) * radiusOf(ring) > 12;
    for (const line of range(Math.min(angles.length, linesTried)).filter(isResolved)) indexer.anchor(ring, line);
  }
  return indexer.found.sort((a, b) => b.evidence - a.evidence);
}
