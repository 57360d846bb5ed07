// Least squares on the ring points of all shots, for any unknowns of a rig.
import { twoThetaOfLine } from '../../../../model/calibrants/calibrants.ts';
import { toFailure } from '../../../../model/errors.ts';
import type { NormalEquations } from '../../../base/least-squares.ts';
import type { Placement } from '../../../base/native/geometry.ts';
import { clamp } from '../../../base/numbers.ts';
import { positionOf, twoThetaOf } from '../../../instrument/placement/positions.ts';
import { covarianceOf, robustChange, setDeviations, type FittedPoint, type LinearFit, type Row } from '../refine.ts';
import type { RingPoint } from '../rings/ring-points.ts';
import { movedBy, placementFor, valueOf, type Rig, type Shot, type Unknown } from './rig.ts';

/** All of a ring point that its residual depends on. */
export type Trace = Pick<RingPoint, 'row' | 'column' | 'normalRow' | 'normalColumn' | 'gradient' | 'line'>;
/** `exposure` counts the shots, `module` the panels, and the point's `line` those of the rig. */
export type Sighting<Point = RingPoint> = Pick<FittedPoint, 'exposure' | 'module'> & { point: Point };
export type Place = Sighting<Pick<RingPoint, 'row' | 'column'>>;

export interface JointFit extends LinearFit {
  rig: Rig;
  unknowns: Unknown[];
}

/** Of an unknown's tolerance, for finite differences. */
const stepShare = 1e-6;
const mostPasses = 15;

/** NaN throughout for a rig that cannot stand, which a fit may try on its way. */
export function anglesAt(rig: Pick<Rig, 'geometry'>, shots: readonly Shot[], places: readonly Place[]): number[] {
  const placements: Placement[] = [];
  try {
    return places.map(({ point, exposure, module }) => {
      const shot = shots[exposure];
      if (!shot) return NaN;
      const placement = (placements[exposure] ??= placementFor(rig, shot));
      return twoThetaOf(positionOf(placement, point, placement.modules[module] ?? placement.plane));
    });
  } catch (error) {
    if (toFailure(error).code !== 'bad-option') throw error;
    return places.map(() => NaN);
  }
}

export const lineAnglesOf = ({ geometry, lines }: Rig): number[] =>
  lines.map(({ spacing }) => twoThetaOfLine(spacing, geometry.beam.wavelength ?? NaN));

export function residualsOf(rig: Rig, shots: readonly Shot[], sightings: readonly Sighting<Trace>[]): number[] {
  const [angles, lines] = [anglesAt(rig, shots, sightings), lineAnglesOf(rig)];
  return sightings.map(({ point }, at) => ((angles[at] ?? NaN) - (lines[point.line] ?? NaN)) / point.gradient);
}

function touches(unknown: Unknown, { module, point }: Sighting<Trace>): boolean {
  if (unknown.of === 'body') return unknown.body.panels.includes(module);
  return unknown.of !== 'line' || unknown.index === point.line;
}

/** No point depends on two unknowns of one batch, so one trial gives the derivatives by them all. */
const batchOf = (unknown: Unknown, at: number): string =>
  unknown.of === 'body' ? unknown.name : unknown.of === 'line' ? 'line' : String(at);

export function linearised<Point extends Trace>(
  rig: Rig,
  shots: readonly Shot[],
  sightings: readonly Sighting<Point>[],
  unknowns: readonly Unknown[],
): (Omit<Row, 'point'> & { point: Point })[] {
  const residuals = residualsOf(rig, shots, sightings);
  // As in a flat fit, derivatives are taken on the rings, where they carry none of the points' noise.
  const feet = sightings.map(({ point, exposure, module }, at) => {
    const back = clamp(residuals[at] ?? 0, -2, 2) || 0;
    const { normalRow, normalColumn, gradient, line } = point;
    const [row, column] = [point.row - back * normalRow, point.column - back * normalColumn];
    return { exposure, module, point: { row, column, normalRow, normalColumn, gradient, line } };
  });
  const atFeet = residualsOf(rig, shots, feet);
  const trials = new Map<string, number[]>();
  const steps = unknowns.map(({ tolerance }) => stepShare * tolerance);
  const tried = unknowns.map((unknown, at) => {
    const batch = batchOf(unknown, at);
    const changes = (): number[] => unknowns.map((each, i) => (batchOf(each, i) === batch ? (steps[i] ?? 0) : 0));
    const trial = trials.get(batch) ?? residualsOf(movedBy(rig, unknowns, changes()), shots, feet);
    trials.set(batch, trial);
    return trial;
  });
  const touched = new Map<number, number[]>();
  return sightings.map((sighting, row) => {
    const { point, exposure, module } = sighting;
    const key = module * rig.lines.length + point.line;
    const columns = touched.get(key) ?? unknowns.flatMap((unknown, at) => (touches(unknown, sighting) ? at : []));
    touched.set(key, columns);
    const slopes = columns.map((at) => ((tried[at]?.[row] ?? NaN) - (atFeet[row] ?? NaN)) / (steps[at] ?? NaN));
    return { point, exposure, module, residual: residuals[row] ?? NaN, deviation: 1, slopes, columns };
  });
}

/** Adds that each unknown is within `slack` tolerances of its usual value. `change` has been made since the rig. */
export function restrain(
  equations: NormalEquations,
  rig: Rig,
  unknowns: readonly Unknown[],
  slack: number,
  change: readonly number[] = [],
): void {
  unknowns.forEach((unknown, at) => {
    const away = valueOf(rig, unknown) + (change[at] ?? 0) - unknown.usual;
    equations.add([1], -away, (slack * unknown.tolerance) ** -2, [at]);
  });
}

/** The rig after as much of a change as leaves it standing. */
export function steppedBy(rig: Rig, shots: readonly Shot[], unknowns: readonly Unknown[], change: number[]): Rig {
  const places = shots.map((_, exposure) => ({ exposure, module: -1, point: { row: 0, column: 0 } }));
  for (const share of [1, 0.3, 0.1]) {
    const moved = movedBy(
      rig,
      unknowns,
      change.map((part) => share * part),
    );
    const isSound = moved.geometry.pose.distance > 0 && anglesAt(moved, shots, places).every(Number.isFinite);
    if (isSound && change.every(Number.isFinite)) return moved;
  }
  return rig;
}

export function adjust(
  start: Rig,
  shots: readonly Shot[],
  sightings: readonly Sighting[],
  unknowns: Unknown[],
  slack: number,
): JointFit {
  const size = unknowns.length;
  for (let rig = start, pass = 0; ; pass++) {
    const rows = linearised(rig, shots, sightings, unknowns).filter(({ residual }) => Number.isFinite(residual));
    const before = rows.map(({ residual }) => residual);
    const { change, isSettled } = robustChange(rows, size, (equations, made) =>
      restrain(equations, rig, unknowns, slack, made),
    );
    const moved = isSettled || pass >= mostPasses ? rig : steppedBy(rig, shots, unknowns, change);
    if (moved !== rig) {
      rig = moved;
      continue;
    }
    rows.forEach((row, at) => (row.residual = before[at] ?? NaN));
    setDeviations(rows);
    const movesModules = unknowns.some(({ of }) => of === 'body');
    const wavelength = rig.geometry.beam.wavelength ?? NaN;
    return { rig, unknowns, points: rows, size, wavelength, movesModules, covariance: covarianceOf(rows, size) };
  }
}
