// One detector that may have free panels and motions, the images that it took, and what a fit may change of it.
import type { Adjustment, Detector } from '../../../../model/geometry/detector.ts';
import type { Geometry, Motion, Parameter } from '../../../../model/geometry/geometry.ts';
import { atPositions } from '../../../../model/geometry/motions.ts';
import { cross, dot, scaled, stepped, unit, type Vector } from '../../../../model/geometry/vector.ts';
import type { Placement } from '../../../base/native/geometry.ts';
import { placementOf } from '../../../instrument/placement/placement.ts';
import type { RingImage } from '../rings/probes.ts';

/** The mean of the frames that were taken at one position. */
export interface Shot {
  frame: number;
  positions: ReadonlyMap<string, number>;
  ringImage: RingImage;
}

/** `own` is its index among the calibrant's lines. A ring of any other substance has none, and its spacing is fitted. */
export interface RigLine {
  spacing: number;
  own: number | null;
}

export interface Rig {
  geometry: Geometry;
  /** From the largest spacing down. */
  lines: RigLine[];
}

/** A panel or a group, with the indices of the panels that move with it. */
export interface Body {
  part: 'panels' | 'groups';
  index: number;
  panels: number[];
}

export const bodyOf = (bodies: readonly Body[], { module }: { module: number }): number =>
  bodies.findIndex(({ panels }) => panels.includes(module));

export type Quantity =
  | { of: 'pose'; name: Parameter }
  | { of: 'scale'; index: number }
  /** The part of a motion's axis that lies along `towards`, which is at right angles to the axis that was expected. */
  | { of: 'axis'; index: number; towards: Vector; isLean: boolean }
  | { of: 'body'; body: Body; name: keyof Adjustment }
  | { of: 'line'; index: number };

/** Before the rings are seen, it is believed to be within `tolerance` of `usual`. It is held there if they leave it open. */
export type Unknown = Quantity & { usual: number; tolerance: number };

export const placementFor = ({ geometry }: Pick<Rig, 'geometry'>, { positions, ringImage }: Shot): Placement =>
  placementOf(atPositions(geometry, positions), ringImage.shape, ringImage.distortion);

export function valueOf({ geometry: { pose, beam, detector }, lines }: Rig, quantity: Quantity): number {
  switch (quantity.of) {
    case 'pose':
      return quantity.name === 'wavelength' ? (beam.wavelength ?? NaN) : pose[quantity.name];
    case 'scale':
      return pose.motions[quantity.index]?.scale ?? NaN;
    case 'axis':
      return dot(unit(pose.motions[quantity.index]?.axis ?? [0, 0, 0]), quantity.towards);
    case 'body':
      return detector[quantity.body.part][quantity.body.index]?.adjustment[quantity.name] ?? NaN;
    case 'line':
      return lines[quantity.index]?.spacing ?? NaN;
  }
}

function withComponent(axis: Vector, towards: Vector, value: number): Vector {
  const across = unit(stepped(axis, towards, -dot(axis, towards), towards, 0));
  return stepped(scaled(across, Math.sqrt(1 - value * value)), towards, value, towards, 0);
}

/** The rig with each of the quantities at its value. */
export function withValues(rig: Rig, quantities: readonly Quantity[], values: readonly number[]): Rig {
  const { geometry } = rig;
  const pose = { ...geometry.pose, motions: geometry.pose.motions.map((motion) => ({ ...motion })) };
  const [beam, lines] = [{ ...geometry.beam }, rig.lines.slice()];
  let { detector } = geometry;
  quantities.forEach((quantity, at) => {
    const value = values[at] ?? NaN;
    if (quantity.of === 'pose') {
      if (quantity.name === 'wavelength') beam.wavelength = value;
      else pose[quantity.name] = value;
    } else if (quantity.of === 'line') {
      lines[quantity.index] = { spacing: value, own: null };
    } else if (quantity.of === 'body') {
      const { part, index } = quantity.body;
      const members: Detector['panels' | 'groups'][number][] = detector[part].slice();
      const member = members[index];
      if (member) members[index] = { ...member, adjustment: { ...member.adjustment, [quantity.name]: value } };
      detector = { ...detector, [part]: members };
    } else {
      const motion = pose.motions[quantity.index];
      if (motion && quantity.of === 'scale') motion.scale = value;
      if (motion && quantity.of === 'axis') motion.axis = withComponent(motion.axis, quantity.towards, value);
    }
  });
  return { geometry: { ...geometry, pose, beam, detector }, lines };
}

export const movedBy = (rig: Rig, unknowns: readonly Quantity[], changes: readonly number[]): Rig =>
  withValues(
    rig,
    unknowns,
    unknowns.map((unknown, at) => valueOf(rig, unknown) + (changes[at] ?? 0)),
  );

/** The two ways in which an axis can turn. An arm's leans towards the beam only by a fault of its making. */
export function turnsOf({ kind, axis }: Motion, index: number): (Quantity & { of: 'axis' })[] {
  const along = unit(axis);
  const aside = unit(cross(Math.abs(along[2]) > 0.9 ? [1, 0, 0] : [0, 0, 1], along));
  return [
    { of: 'axis', index, towards: aside, isLean: false },
    { of: 'axis', index, towards: cross(along, aside), isLean: kind === 'arm' },
  ];
}
