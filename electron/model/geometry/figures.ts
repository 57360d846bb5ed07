// A panel's adjustment and a motion as people read them.
import type { Fit } from '../summaries/fit.ts';
import { withSigma } from '../text/uncertain.ts';
import type { Adjustment } from './detector.ts';
import type { Motion } from './geometry.ts';
import { unit } from './vector.ts';

/** `scale` turns the stored value into the unit. */
export const adjustmentColumns: { name: keyof Adjustment; label: string; unit: string; scale: number }[] = [
  { name: 'shiftRow', label: 'Row shift', unit: 'px', scale: 1 },
  { name: 'shiftColumn', label: 'Column shift', unit: 'px', scale: 1 },
  { name: 'rotation', label: 'Rotation', unit: 'mrad', scale: 1e3 },
  { name: 'shiftNormal', label: 'Height', unit: 'mm', scale: 1e3 },
  { name: 'tiltRows', label: 'Row tilt', unit: 'mrad', scale: 1e3 },
  { name: 'tiltColumns', label: 'Column tilt', unit: 'mrad', scale: 1e3 },
];

/** The unit of a motor's readings, and that unit in radians or metres. */
export const motionUnits = {
  arm: { verb: 'turns', symbol: '°', size: Math.PI / 180 },
  stage: { verb: 'moves', symbol: ' mm', size: 1e-3 },
} as const;

export function describeScale({ kind, scale, value }: Motion, sigma = 0): string {
  const { verb, symbol, size } = motionUnits[kind];
  return `The ${kind} ${verb} by ${withSigma(scale / size, sigma / size, 5)}${symbol} for each unit of ${value}.`;
}

export function describeMotion(motion: Motion, report?: NonNullable<Fit['motions']>[number]): string {
  const { axis, value, zero = 0 } = motion;
  const [up, across, along] = unit(axis).map((part) => withSigma(part, 0, 5));
  const known = report?.sigma.axis ? `, to ${((report.sigma.axis * 180) / Math.PI).toPrecision(2)}°` : '';
  return [
    describeScale(motion, report?.sigma.scale),
    `Its axis points ${up} up, ${across} across and ${along} along the beam${known}.`,
    `The pose holds at ${value} = ${Number(zero.toPrecision(7))}.`,
    ...(report?.held ? [`Held: ${report.held}.`] : []),
  ].join(' ');
}
