// The arms and stages that move a detector as a goniometer's formulas do. Whatever is found is tried at test positions.
import type { Motion, Pose } from '../../../../model/geometry/geometry.ts';
import { detectorAxes, moved } from '../../../../model/geometry/motions.ts';
import { cross, dot, lengthOf, scaled, stepped, unit, type Vector } from '../../../../model/geometry/vector.ts';
import { sumOf } from './described.ts';

/** A position that is not given is 0. */
export type Goniometer = (positions: ReadonlyMap<string, number>) => Pose;

/** In metres and radians: a thousandth of a small pixel. */
const tolerance = 2e-8;
const [mostMotions, mostOrdered, trials] = [8, 6, 24];

function frameOf(pose: Pose): [Vector, Vector, Vector, Vector] {
  const axes = detectorAxes(pose);
  return [...axes, stepped(scaled(axes[2], pose.distance), axes[0], -pose.poni1, axes[1], -pose.poni2)];
}

function motionAlong(kind: Motion['kind'], value: string, rate: Vector): Motion[] {
  return lengthOf(rate) > 1e-15 ? [{ kind, value, axis: unit(rate), scale: lengthOf(rate), position: null }] : [];
}

/** pyFAI turns by rot1, then by rot2 and then by rot3, so each that is linear in a position is an arm on the next. */
function linearMotions(goniometer: Goniometer, names: string[], zero: Pose): Motion[] {
  const rates = names.map((name) => {
    const far = goniometer(new Map([[name, 16]]));
    return { name, of: (key: Exclude<keyof Pose, 'motions'>): number => (far[key] - zero[key]) / 16 };
  });
  const [first, second, normal] = detectorAxes(zero);
  const axes = {
    rot1: scaled(first, -1),
    rot2: [Math.sin(zero.rot3), -Math.cos(zero.rot3), 0] as Vector,
    rot3: [0, 0, 1] as Vector,
  };
  return [
    ...rates.flatMap(({ name, of }) =>
      motionAlong('stage', name, stepped(scaled(normal, of('distance')), first, -of('poni1'), second, -of('poni2'))),
    ),
    ...(['rot1', 'rot2', 'rot3'] as const).flatMap((key) =>
      rates.flatMap(({ name, of }) => motionAlong('arm', name, scaled(axes[key], of(key)))),
    ),
  ];
}

/** The one motion that a position makes while the others are at 0. */
function measuredMotion(goniometer: Goniometer, name: string, zero: Pose): Motion[] {
  const before = frameOf(zero);
  const turnRate = (step: number): Vector => {
    const after = frameOf(goniometer(new Map([[name, step]])));
    const sines = scaled(sumOf(([0, 1, 2] as const).map((axis) => cross(before[axis], after[axis]))), 0.5);
    const cosine = (dot(before[0], after[0]) + dot(before[1], after[1]) + dot(before[2], after[2]) - 1) / 2;
    return lengthOf(sines) > 1e-14 ? scaled(unit(sines), Math.atan2(lengthOf(sines), cosine) / step) : [0, 0, 0];
  };
  const rough = lengthOf(turnRate(1e-2));
  if (rough > 0) return motionAlong('arm', name, turnRate(1 / rough));
  return motionAlong('stage', name, stepped(frameOf(goniometer(new Map([[name, 1]])))[3], before[3], -1, before[3], 0));
}

function* ordersOf(motions: Motion[]): Generator<Motion[]> {
  if (motions.length < 2) yield motions;
  for (const first of motions.length < 2 ? [] : motions) {
    for (const rest of ordersOf(motions.filter((other) => other !== first))) yield [first, ...rest];
  }
}

/** Each position is tried over what turns its arm nearly all round or moves its stage by a metre, and over less. */
function agrees(goniometer: Goniometer, names: string[], zero: Pose, motions: Motion[]): boolean {
  const reaches = names.map((name) => {
    const own = motions
      .filter(({ value }) => value === name)
      .map(({ kind, scale }) => (kind === 'arm' ? 3 : 1) / Math.abs(scale));
    return Math.min(1e4, ...own);
  });
  return Array.from({ length: trials }, (_, trial) => trial).every((trial) => {
    const share = (index: number): number => Math.sin(1 + trial * (2.4 + index * Math.SQRT2)) / 10 ** (trial % 3);
    const positions = new Map(names.map((name, index) => [name, (reaches[index] ?? 0) * share(index)]));
    const ours = motions.reduce(
      (pose, motion) => moved(pose, { ...motion, position: positions.get(motion.value) ?? 0 }),
      zero,
    );
    const [theirs, own] = [frameOf(goniometer(positions)), frameOf(ours)];
    return ([0, 1, 2, 3] as const).every(
      (part) => lengthOf(stepped(own[part], theirs[part], -1, own[part], 0)) < tolerance,
    );
  });
}

/** Undefined if no arms and stages were found that do the same. `suggested` is tried first. */
export function motionsOf(goniometer: Goniometer, names: string[], suggested?: Motion[]): Motion[] | undefined {
  const zero = goniometer(new Map());
  const measured = names.flatMap((name) => measuredMotion(goniometer, name, zero));
  const candidates = [
    ...(suggested ? [suggested] : []),
    linearMotions(goniometer, names, zero),
    ...(measured.length > mostOrdered ? [measured] : ordersOf(measured)),
  ];
  return candidates.find((motions) => motions.length <= mostMotions && agrees(goniometer, names, zero, motions));
}
