// What a joint fit varies, and how well each thing is known beforehand.
import type { Adjustment, Detector } from '../../../../model/geometry/detector.ts';
import { parameters, type Parameter } from '../../../../model/geometry/geometry.ts';
import type { CalibrationSettings } from '../../../../model/recipe/geometry.ts';
import { turnsOf, valueOf, type Body, type Quantity, type Rig, type Unknown } from './rig.ts';

type Mode = CalibrationSettings['modules'];

const degree = Math.PI / 180;

/** How well detectors are built and mounted. docs/panels-and-arms.md lists these. */
export const tolerances = {
  tilt: 3 * degree,
  axis: 3 * degree,
  lean: 0.3 * degree,
  /** As shares. Where the wavelength is fitted, a motor's readings are the ruler. */
  scale: 0.03,
  ruler: 2e-4,
  wavelength: 0.05,
  panelShift: 5,
  panelRotation: 0.1 * degree,
  panelTilt: degree,
  /** As a share of the distance. */
  panelHeight: 0.005,
};

const motionsIn: Record<Mode, (keyof Adjustment)[]> = {
  none: [],
  shifts: ['shiftRow', 'shiftColumn'],
  rotations: ['rotation', 'shiftRow', 'shiftColumn'],
  // Of those that the rings leave open, the earlier one is held first.
  poses: ['rotation', 'tiltRows', 'tiltColumns', 'shiftNormal', 'shiftRow', 'shiftColumn'],
  groups: ['rotation', 'tiltRows', 'tiltColumns', 'shiftNormal', 'shiftRow', 'shiftColumn'],
};

/** With `groups`, the groups that hold panels themselves, and the panels that are in none. */
export function bodiesOf({ panels, groups }: Detector, mode: Mode): Body[] {
  const lone = panels.flatMap(({ group }, index): Body | [] =>
    mode === 'groups' && group !== null ? [] : { part: 'panels', index, panels: [index] },
  );
  if (mode !== 'groups') return lone;
  const holders = groups.flatMap(({ name }, index): Body | [] => {
    const held = panels.flatMap(({ group }, panel) => (group === name ? panel : []));
    // One that also holds groups would move their panels twice.
    const isInnermost = groups.every(({ group }) => group !== name);
    return held.length > 0 && isInnermost ? { part: 'groups', index, panels: held } : [];
  });
  return [...holders, ...lone];
}

const believed = (rig: Rig, quantity: Quantity, tolerance: number): Unknown => ({
  ...quantity,
  ...{ usual: valueOf(rig, quantity), tolerance },
});

/** Those of the whole detector. Their usual values are the rig's. */
export function sharedUnknowns(rig: Rig, locks: readonly Parameter[]): Unknown[] {
  const { pose, beam } = rig.geometry;
  const toleranceOf = (name: Parameter): number => {
    if (name === 'wavelength') return tolerances.wavelength * (beam.wavelength ?? NaN);
    return name.startsWith('rot') ? tolerances.tilt : pose.distance;
  };
  const scaleShare = locks.includes('wavelength') ? tolerances.scale : tolerances.ruler;
  return [
    ...pose.motions.flatMap((motion, index) => [
      ...turnsOf(motion, index)
        .reverse()
        .map((turn) => believed(rig, turn, turn.isLean ? tolerances.lean : tolerances.axis)),
      believed(rig, { of: 'scale', index }, scaleShare * Math.abs(motion.scale)),
    ]),
    ...parameters
      .toReversed()
      .filter((name) => !locks.includes(name))
      .map((name) => believed(rig, { of: 'pose', name }, toleranceOf(name))),
  ];
}

export function bodyUnknowns(rig: Rig, bodies: readonly Body[], mode: Mode): Unknown[] {
  const { panelShift, panelRotation, panelTilt, panelHeight } = tolerances;
  const sizes: Adjustment = {
    ...{ shiftRow: panelShift, shiftColumn: panelShift, shiftNormal: panelHeight * rig.geometry.pose.distance },
    ...{ rotation: panelRotation, tiltRows: panelTilt, tiltColumns: panelTilt },
  };
  return bodies.flatMap((body) =>
    motionsIn[mode].map((name) => believed(rig, { of: 'body', body, name }, sizes[name])),
  );
}

export const lineUnknowns = (rig: Rig): Unknown[] =>
  rig.lines.flatMap(({ own, spacing }, index) => (own === null ? believed(rig, { of: 'line', index }, spacing) : []));
