// Indexes the frames of an arm's scan together. Each may show one short arc, but once the arm's direction and the
// distance are right, every mark asks for the same angle at the arm's zero if it is taken for its own line.
import { setImmediate } from 'node:timers/promises';
import type { Geometry, Motion } from '../../../../model/geometry/geometry.ts';
import type { Vector } from '../../../../model/geometry/vector.ts';
import { clamp, middleOf, range } from '../../../base/numbers.ts';
import { placementOf } from '../../../instrument/placement/placement.ts';
import { positionOf } from '../../../instrument/placement/positions.ts';
import type { Scene } from './capture.ts';
import { everyFew, placeAmong, reachedAngles } from './marks.ts';
import type { Rig } from './rig.ts';

/** A mark in the detector's own frame, with the arm's angle in radians, and the stage's reading in metres. */
interface Spot {
  place: Vector;
  angle: number;
  slide: number;
}

interface Trial {
  /** In which the arm carries the detector, from its axis 1 towards its axis 2. */
  direction: number;
  distance: number;
  /** Where the plane of the arm's travel cuts the detector, across that direction. */
  equator: number;
  scale: number;
  stageSign: number;
}

type Vote = Trial & { offset: number; merit: number };

const degree = Math.PI / 180;
const mostSpots = 400;
const mostCandidates = 5;
/** Against the best vote. */
const leastMerit = 0.5;
const square = range(4).map((quarter) => quarter * 90 * degree);
const oblique = range(36).map((step) => step * 10 * degree);

/** Each is less usual than the one before. `offset` is how far the motor's zero may be from the beam. */
const tiers = [
  { directions: square, scales: [1], offset: 15 * degree },
  { directions: square, scales: [0.96, 0.98, 0.99, 1.01, 1.02, 1.04, 2, 0.5], offset: 15 * degree },
  { directions: oblique, scales: [1], offset: 15 * degree },
  { directions: square, scales: [1], offset: 180 * degree },
];

class Voting {
  private readonly angles: number[];
  /** The logarithm of how unlikely a mark is to meet each line by chance. */
  private readonly worths: number[];

  constructor(
    rig: Rig,
    private readonly spots: Spot[],
    private readonly blur: number,
  ) {
    const angles = (this.angles = reachedAngles(rig));
    this.worths = angles.map((angle, line) => {
      const gap = ((angles[line + 1] ?? angle) - (angles[line - 1] ?? 0)) / 2;
      return Math.log(Math.max(1, gap / (2 * blur)));
    });
  }

  /** The offset of the arm's zero that most marks ask for. */
  of(trial: Trial, middle: Vector, reach: number): Vote {
    const { angles, worths, blur } = this;
    const [cosine, sine] = [Math.cos(trial.direction), Math.sin(trial.direction)];
    const votes = new Float64Array(Math.ceil((2 * reach) / blur) + 2);
    for (const { place, angle, slide } of this.spots) {
      const [first, second] = [place[0] - middle[0], place[1] - middle[1]];
      const [ahead, aside] = [first * cosine + second * sine, second * cosine - first * sine - trial.equator];
      const depth = trial.distance + place[2] + trial.stageSign * slide;
      const level = Math.sqrt((ahead * ahead + depth * depth) / (ahead * ahead + depth * depth + aside * aside));
      const turned = trial.scale * angle + Math.atan2(ahead, depth);
      const inner = Math.acos(level * Math.cos(Math.max(0, Math.abs(turned) - reach)));
      const outer = Math.acos(level * Math.cos(Math.min(Math.PI, Math.abs(turned) + reach)));
      for (
        let line = placeAmong(angles, Math.min(inner, outer));
        (angles[line] ?? 9) < Math.max(inner, outer);
        line++
      ) {
        const inPlane = Math.acos(Math.cos(angles[line] ?? 0) / level);
        for (const asked of [inPlane - turned, -inPlane - turned]) {
          const bin = Math.floor((asked + reach) / blur);
          if (bin >= 0 && bin < votes.length) votes[bin] = (votes[bin] ?? 0) + (worths[line] ?? 0);
        }
      }
    }
    let [merit, offset] = [0, 0];
    for (let bin = 1; bin < votes.length; bin++) {
      const [before = 0, after = 0] = [votes[bin - 1], votes[bin]];
      if (before + after > merit)
        [merit, offset] = [before + after, (bin - 0.5 + after / (before + after)) * blur - reach];
    }
    return { ...trial, offset, merit };
  }
}

function geometryOf(base: Geometry, vote: Vote, middle: Vector): Geometry {
  const { direction, distance, equator, offset, scale, stageSign } = vote;
  const [cosine, sine] = [Math.cos(direction), Math.sin(direction)];
  // A small offset is taken for the beam's place on a detector that is square to it, and a large one for the motor's.
  const [shift, turn] = Math.abs(offset) < 10 * degree ? [-distance * Math.tan(offset), 0] : [0, offset];
  const axis: Vector = [-sine, cosine, 0];
  const motions = base.pose.motions.map((motion): Motion =>
    motion.kind === 'arm'
      ? { ...motion, axis, scale: scale * degree, ...(turn !== 0 && { zero: -turn / scale / degree }) }
      : { ...motion, axis: [0, 0, stageSign] },
  );
  const [poni1, poni2] = [middle[0] + shift * cosine - equator * sine, middle[1] + shift * sine + equator * cosine];
  return { ...base, pose: { distance, poni1, poni2, rot1: 0, rot2: 0, rot3: 0, motions } };
}

function spotsOf({ geometry }: Rig, { shots, marks }: Scene): { spots: Spot[]; corners: Vector[] } {
  const { ringImage } = shots[0] ?? {};
  if (!ringImage) return { spots: [], corners: [] };
  const pose = { distance: 1, poni1: 0, poni2: 0, rot1: 0, rot2: 0, rot3: 0, motions: [] };
  const placement = placementOf({ ...geometry, pose }, ringImage.shape, ringImage.distortion);
  const positionOfKind = (kind: Motion['kind'], exposure: number): number =>
    shots[exposure]?.positions.get(geometry.pose.motions.find((motion) => motion.kind === kind)?.value ?? '') ?? 0;
  const slide = 1e-3 * (geometry.pose.motions.find(({ kind }) => kind === 'stage')?.zero ?? 0);
  const spots = everyFew(marks, mostSpots).map(({ point, exposure }): Spot => {
    const [first, second, third] = positionOf(placement, point);
    const angle = degree * positionOfKind('arm', exposure);
    return { place: [first, second, third - 1], angle, slide: 1e-3 * positionOfKind('stage', exposure) - slide };
  });
  const placed = spots.filter(({ place }) => Number.isFinite(place[0]));
  const ends = [Math.min, Math.max].map((end) =>
    range(3).map((axis) => end(...placed.map(({ place }) => place[axis] ?? 0))),
  );
  return { spots: placed, corners: ends as Vector[] };
}

const spread = (count: number, half: number): number[] =>
  range(count).map((step) => (count > 1 ? half * ((2 * step) / (count - 1) - 1) : 0));

/** The best few geometries of ever less usual arms. The rig's pose is not used. */
export async function* armCandidates(rig: Rig, scene: Scene, roughDistance?: number): AsyncGenerator<Geometry[]> {
  const { spots, corners } = spotsOf(rig, scene);
  const [low, high] = corners;
  if (!low || !high || spots.length === 0) return;
  const middle: Vector = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, 0];
  const distances = roughDistance
    ? spread(7, 0.15).map((share) => roughDistance * (1 + share))
    : range(24).map((step) => 0.04 * 1.2 ** step);
  const angles = reachedAngles(rig);
  const farthest = Math.max(...spots.map(({ angle }) => Math.abs(angle)));
  const seen = angles.slice(0, Math.max(3, placeAmong(angles, farthest) + 1));
  const gap = middleOf(range(seen.length - 1), (line) => (seen[line + 1] ?? 0) - (seen[line] ?? 0)) || degree;
  const voting = new Voting(rig, spots, clamp(gap / 10, 0.02 * degree, 0.3 * degree));
  const stage = rig.geometry.pose.motions.find(({ kind }) => kind === 'stage');

  for (const { directions, scales, offset } of tiers) {
    const votes: Vote[] = [];
    for (const direction of directions) {
      // Lets the engine serve the viewer, and hear of a cancellation.
      await setImmediate(undefined, { signal: scene.shots[0]?.ringImage.signal });
      const [cosine, sine] = [Math.abs(Math.cos(direction)), Math.abs(Math.sin(direction))];
      const [height, width] = [high[0] - low[0], high[1] - low[1]];
      const [length, breadth] = [height * cosine + width * sine, height * sine + width * cosine];
      for (const distance of distances) {
        const reach = Math.min(Math.PI, offset + Math.atan(length / 2 / distance));
        const count = 1 + 2 * Math.ceil(clamp((30 * breadth ** 2) / distance ** 2 / (gap / degree), 1, 10));
        for (const equator of spread(count, 0.6 * breadth))
          for (const scale of scales)
            for (const stageSign of stage ? [1, -1] : [1])
              votes.push(voting.of({ direction, distance, equator, scale, stageSign }, middle, reach));
      }
    }
    const distinct: Vote[] = [];
    for (const vote of votes.sort((a, b) => b.merit - a.merit)) {
      const isLike = (other: Vote): boolean =>
        Math.cos(other.direction - vote.direction) > 0.9 && Math.abs(other.offset - vote.offset) < gap / 3;
      if (distinct.length >= mostCandidates || vote.merit < leastMerit * (distinct[0]?.merit ?? 0)) break;
      if (!distinct.some(isLike)) distinct.push(vote);
    }
    yield distinct.map((vote) => geometryOf(rig.geometry, vote, middle));
  }
}
