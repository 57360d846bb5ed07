// A pose as axes in the laboratory, which are up, across and along the beam, and what its motions do to them.
import { FiducialError } from '../errors.ts';
import type { Geometry, Motion, Pose } from './geometry.ts';
import { cross, dot, scaled, stepped, unit, type Vector } from './vector.ts';

type Axes = [Vector, Vector, Vector];

/** The detector's axes 1 and 2 and its normal: the columns of pyFAI's rotation. */
export function detectorAxes({ rot1, rot2, rot3 }: Pose): Axes {
  const [c1, c2, c3] = [Math.cos(rot1), Math.cos(rot2), Math.cos(rot3)];
  const [s1, s2, s3] = [Math.sin(rot1), Math.sin(rot2), Math.sin(rot3)];
  return [
    [c2 * c3, c2 * s3, s2],
    [c3 * s1 * s2 - c1 * s3, c1 * c3 + s1 * s2 * s3, -c2 * s1],
    [-(c1 * c3 * s2 + s1 * s3), c3 * s1 - c1 * s2 * s3, c1 * c2],
  ];
}

export function poseOf(origin: Vector, [axis1, axis2, normal]: Axes): Pose {
  // Where rot2 is a right angle, any rot3 will do, and rot1 makes up for it.
  const rot3 = Math.atan2(axis1[1], axis1[0]);
  const level: Vector = [-Math.sin(rot3), Math.cos(rot3), 0];
  return {
    ...{ distance: dot(origin, normal), poni1: -dot(origin, axis1), poni2: -dot(origin, axis2) },
    rot1: Math.atan2(dot(normal, level), dot(axis2, level)),
    rot2: Math.atan2(axis1[2], Math.hypot(axis1[0], axis1[1])),
    ...{ rot3, motions: [] },
  };
}

/** By the right-hand rule, about a direction of unit length. */
export function turnedAbout(along: Vector, angle: number, vector: Vector): Vector {
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  return stepped(scaled(vector, cosine), cross(along, vector), sine, along, dot(along, vector) * (1 - cosine));
}

export function moved(pose: Pose, { kind, axis, scale, position, zero = 0 }: Motion): Pose {
  if (position === null || position === zero) return pose;
  const [along, amount] = [unit(axis), scale * (position - zero)];
  const axes = detectorAxes(pose);
  const origin = stepped(scaled(axes[2], pose.distance), axes[0], -pose.poni1, axes[1], -pose.poni2);
  if (kind === 'stage') return poseOf(stepped(origin, along, amount, along, 0), axes);
  const turned = (vector: Vector): Vector => turnedAbout(along, amount, vector);
  return poseOf(turned(origin), [turned(axes[0]), turned(axes[1]), turned(axes[2])]);
}

/** The same pixels in the same places, with each motion at its position taken into the pose's six values. */
export function withoutMotions(geometry: Geometry): Geometry {
  const { motions } = geometry.pose;
  if (motions.length === 0) return geometry;
  const pose = motions.reduce(moved, { ...geometry.pose, motions: [] });
  if (pose.distance > 0) return { ...geometry, pose };
  throw new FiducialError(
    'bad-option',
    `${geometry.source}: its stage takes the detector's plane to the sample or past it. Check the scale and the position.`,
  );
}

/** The names of the frame values that move the detector from frame to frame. */
export const drivingValues = (geometry: Geometry | null): string[] => [
  ...new Set(geometry?.pose.motions.flatMap(({ value, position }) => (position === null ? value : []))),
];

/** The geometry with its motions at these positions, by the names of their values. Those that are not named stay. */
export function atPositions(geometry: Geometry, positions: ReadonlyMap<string, number | null>): Geometry {
  const motions = geometry.pose.motions.map((motion) =>
    positions.has(motion.value) ? { ...motion, position: positions.get(motion.value) ?? null } : motion,
  );
  return { ...geometry, pose: { ...geometry.pose, motions } };
}

/**
 * The geometry with its arm or stage following another frame value. Several motions that follow one value are one
 * axis, as in a pyFAI goniometer. Undefined unless there is just one such axis.
 */
export function drivenBy(geometry: Geometry, kind: Motion['kind'], name: string): Geometry | undefined {
  const { motions } = geometry.pose;
  const names = new Set(motions.filter((motion) => motion.kind === kind).map(({ value }) => value));
  if (names.size !== 1) return undefined;
  const renamed = motions.map((each) => (names.has(each.value) ? { ...each, value: name, position: null } : each));
  return { ...geometry, pose: { ...geometry.pose, motions: renamed } };
}

/** Without where its motions stand and what drives them, which say nothing of how well it was fitted. */
export function unpositioned(geometry: Geometry): Geometry {
  const motions = geometry.pose.motions.map((motion) => ({ ...motion, value: motion.kind, position: null }));
  return { ...geometry, pose: { ...geometry.pose, motions } };
}
