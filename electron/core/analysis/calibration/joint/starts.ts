// Rough geometries for a joint fit, from the likeliest source on.
import { toFailure } from '../../../../model/errors.ts';
import type { Geometry, Motion } from '../../../../model/geometry/geometry.ts';
import { atPositions, detectorAxes, withoutMotions } from '../../../../model/geometry/motions.ts';
import type { Vector } from '../../../../model/geometry/vector.ts';
import type { Calibrant } from '../../../../model/recipe/calibrant.ts';
import { isSame } from '../../../../model/same.ts';
import { middleOf, range, sumOf } from '../../../base/numbers.ts';
import { locate } from '../locate.ts';
import type { Doubt } from '../search/verdict.ts';
import { armCandidates } from './arm-search.ts';
import type { Scene } from './capture.ts';
import { flatLookAt } from './flat-look.ts';
import { everyFew, matchesOf, scoreOf } from './marks.ts';
import type { Rig, Shot } from './rig.ts';
import type { JointTask } from './task.ts';

export interface Starts {
  geometries: Geometry[];
  /** What the search had against the one image that they come from. */
  doubts?: Doubt[];
}

const mostTried = 4;
const round = (count: number): Vector[] =>
  range(count).map((step) => [Math.cos((2 * Math.PI * step) / count), Math.sin((2 * Math.PI * step) / count), 0]);

/** Along the beam, along the detector's normal, sideways, and obliquely. */
function directionsOf({ kind }: Motion, { pose }: Geometry, isAlone: boolean): Vector[] {
  if (kind === 'arm') return round(72);
  const along = ([[0, 0, 1], detectorAxes(pose)[2]] as Vector[]).flatMap(([up, across, forward]): Vector[] => [
    [up, across, forward],
    [-up, -across, -forward],
  ]);
  const oblique = [0, -0.3, 0.3, -0.7, 0.7, -1.5, 1.5, -4, 4].flatMap((forward) =>
    round(24).map(([up, across]): Vector => [up, across, forward]),
  );
  return isAlone ? [...along, ...oblique] : along;
}

/** The shots in the order of how far their motions are from those positions. */
export function nearestFirst({ pose }: Geometry, shots: readonly Shot[], from: Shot['positions']): number[] {
  const away = shots.map(({ positions }) =>
    sumOf(pose.motions, ({ kind, value, scale }) => {
      const travel = scale * ((positions.get(value) ?? 0) - (from.get(value) ?? 0));
      return Math.abs(kind === 'arm' ? travel : travel / pose.distance);
    }),
  );
  return range(shots.length).sort((a, b) => (away[a] ?? 0) - (away[b] ?? 0));
}

/** From a pose that holds at some positions: the directions of the motions that suit the nearest other shots best. */
function movingOnFrom(posed: Geometry, positions: Shot['positions'], rig: Rig, scene: Scene): Geometry[] {
  const { motions } = rig.geometry.pose;
  if (motions.length === 0) return [posed];
  const choices = motions.reduce<Motion[][]>(
    (chains, motion) =>
      chains.flatMap((chain) =>
        directionsOf(motion, posed, motions.length === 1).map((axis) => [
          ...chain,
          { ...motion, axis, zero: positions.get(motion.value) ?? 0 },
        ]),
      ),
    [[]],
  );
  const near = nearestFirst(rig.geometry, scene.shots, positions).slice(0, 4);
  const marks = everyFew(
    scene.marks.filter(({ exposure }) => near.includes(exposure)),
    300,
  );
  const scored = choices.map((chain) => {
    const geometry = { ...posed, pose: { ...posed.pose, motions: chain } };
    const matches = matchesOf({ ...rig, geometry }, scene.shots, marks);
    const blur = Math.max(2 * scene.scale, middleOf(matches, ({ gap }) => gap || 0) / 12);
    return { geometry, score: scoreOf(matches, blur) };
  });
  const others = scored.slice(2).sort((a, b) => b.score - a.score);
  // A stage that runs nearly along the beam may match worse at first than one that is far off.
  const usual = motions.length === 1 && motions[0]?.kind === 'stage' ? scored.slice(0, 2) : [];
  const best = usual.length > 0 ? others : scored.sort((a, b) => b.score - a.score);
  return [...usual, ...best.slice(0, mostTried - usual.length)].map(({ geometry }) => geometry);
}

/** The same geometry with its pose at the motions' 0, unless the detector would be at the sample or aside there. */
export function fromZero(geometry: Geometry): Geometry {
  const { motions, distance } = geometry.pose;
  const isNear = ({ kind, scale, zero = 0 }: Motion): boolean => kind === 'stage' || Math.abs(scale * zero) < 1;
  if (!motions.every(isNear) || motions.filter(({ zero }) => zero).length !== 1) return geometry;
  const moved = motions.findIndex(({ zero }) => zero);
  // An arm that is moved takes the stage on it along, which only its own zero can describe.
  if (moved > 0) return geometry;
  try {
    const { pose } = withoutMotions(atPositions(geometry, new Map([[motions[moved]?.value ?? '', 0]])));
    const isSquare = motions[moved]?.kind === 'stage' || Math.hypot(pose.rot1, pose.rot2) < 0.2;
    if (!isSquare || pose.distance < 0.1 * distance) return geometry;
    const plain = motions.map(({ kind, value, axis, scale, position }) => ({ kind, value, axis, scale, position }));
    return { ...geometry, pose: { ...pose, motions: plain } };
  } catch (error) {
    if (toFailure(error).code !== 'bad-option') throw error;
    return geometry;
  }
}

async function* fromSingleShots(task: JointTask, calibrant: Calibrant, rig: Rig, scene: Scene): AsyncGenerator<Starts> {
  const { shots } = scene;
  for (const exposure of new Set([0, shots.length >> 1, shots.length - 1])) {
    const shot = shots[exposure];
    if (!shot) continue;
    // What is known beforehand is of the first frame.
    const clues = exposure === 0 ? task.clues : { distances: [], centres: [], picks: [] };
    const look = await flatLookAt(rig.geometry, shot, clues);
    const finding = await locate({ ...look, calibrant, freesWavelength: false }, undefined);
    if (!finding) continue;
    const geometries = movingOnFrom(look.geometryOf(finding.best.cone), shot.positions, rig, scene);
    yield { geometries, doubts: finding.doubts };
  }
}

const kindsOf = ({ pose }: Geometry): unknown => pose.motions.map(({ kind, value }) => [kind, value]);

export async function* startsOf(task: JointTask, calibrant: Calibrant, rig: Rig, scene: Scene): AsyncGenerator<Starts> {
  const { base, start, clues } = task;
  if (start) {
    const posed = { ...base, pose: start.pose };
    if (isSame(kindsOf(start), kindsOf(base))) {
      yield { geometries: [atPositions(posed, new Map(start.pose.motions.map(({ value }) => [value, null])))] };
    }
    const still = { ...posed, pose: { ...start.pose, motions: [] } };
    if (base.pose.motions.length > 0) yield { geometries: movingOnFrom(still, new Map(), rig, scene) };
  }
  const hasArm = base.pose.motions.some(({ kind }) => kind === 'arm');
  const ofArm = hasArm ? armCandidates(rig, scene, clues.distances[0]?.value) : undefined;
  const usual = await ofArm?.next();
  if (usual && !usual.done) yield { geometries: usual.value };
  yield* fromSingleShots(task, calibrant, rig, scene);
  if (!ofArm) return;
  // Headers are often left as they were.
  const anywhere = clues.distances.length > 0 ? await armCandidates(rig, scene).next() : undefined;
  if (anywhere && !anywhere.done) yield { geometries: anywhere.value };
  for await (const geometries of ofArm) yield { geometries };
}
