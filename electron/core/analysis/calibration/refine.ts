// Robust least squares on ring points. A residual is a point's distance from its ring, outwards, in pixels.
import { twoThetaOfLine } from '../../../model/calibrants/calibrants.ts';
import { FiducialError } from '../../../model/errors.ts';
import type { Poni } from '../../../model/geometry/poni.ts';
import { NormalEquations } from '../../base/least-squares.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import { groupsOf, middleOf, range, sumOf } from '../../base/numbers.ts';
import { placementOfPoni } from '../../instrument/placement/placement.ts';
import { holds, positionOf, twoThetaOf } from '../../instrument/placement/positions.ts';
import type { RingImage } from './rings/probes.ts';
import type { RingPoint } from './rings/ring-points.ts';
import { movedGeometries, stepOf, type Exposure, type Unknowns } from './unknowns.ts';

export type Grid = Pick<RingImage, 'shape' | 'distortion'> & {
  /** The detector's modules, whether or not the geometry moves them. */
  boxes?: PixelBox[];
  /** One σ of the calibrant's spacings, as a share of them. */
  cellUncertainty?: number;
  /** The strain between the parts of lines that are double, unknown to the calibrant. */
  split?: number;
  /** The images are those of one detector at many positions. */
  isScan?: boolean;
};

export interface FittedPoint {
  point: RingPoint;
  exposure: number;
  /** The index of its module, or -1. */
  module: number;
  residual: number;
  /** The residual's expected size. */
  deviation: number;
}

/** What any fit to ring points has, whatever its unknowns stand for. */
export interface LinearFit {
  points: Row[];
  /** The number of unknowns. */
  size: number;
  wavelength: number;
  movesModules: boolean;
  /** Of two quantities, given their derivatives by the unknowns. It is that of the noise alone. */
  covariance: (a: readonly number[], b: readonly number[]) => number;
}

export interface Refinement extends LinearFit {
  geometries: Poni[];
  unknowns: Unknowns;
}

type Located = Pick<FittedPoint, 'exposure' | 'module'> & {
  point: Pick<RingPoint, 'row' | 'column' | 'spacing' | 'gradient'>;
};

export interface Row extends FittedPoint {
  slopes: number[];
  /** The unknowns that the slopes belong to. */
  columns: number[];
  /** What a trial field has taken off the residual. It counts as part of it in a stretch. */
  taken?: number;
}

/** Cauchy's loss at this many deviations keeps 95% of the efficiency of least squares. */
const lossWidth = 2.4;
const outlierDeviations = 5;
/** Of the wavelength in one step, as a share. */
const longestStride = 0.15;
const madToSigma = 1.4826;

export const isOutlier = ({ residual, deviation }: FittedPoint): boolean =>
  Math.abs(residual) > outlierDeviations * deviation;
const trustIn = ({ residual, deviation }: FittedPoint): number => 1 / (1 + (residual / deviation / lossWidth) ** 2);
const sectorOf = ({ point }: FittedPoint, sectors: number): number =>
  Math.floor((point.bearing / (2 * Math.PI)) * sectors);
/** Names an eighth of one ring in one image. */
export const stretchOf = (fitted: FittedPoint): number =>
  (fitted.exposure * 1000 + fitted.point.line) * 10 + sectorOf(fitted, 8);

function residualsOf(grid: Grid, geometries: readonly Poni[], points: readonly Located[]): number[] {
  const placements = geometries.map((geometry) => placementOfPoni(geometry, grid.shape, grid.distortion));
  const wavelength = geometries[0]?.wavelength ?? NaN;
  let [spacing, angle] = [NaN, NaN];
  return points.map(({ point, exposure, module }) => {
    const placement = placements[exposure];
    if (!placement) return NaN;
    if (point.spacing !== spacing) [spacing, angle] = [point.spacing, twoThetaOfLine(point.spacing, wavelength)];
    const panel = module < 0 ? placement.plane : placement.modules[module];
    return (twoThetaOf(positionOf(placement, point, panel)) - angle) / point.gradient;
  });
}

/** Each point's own error, and a floor that takes up whatever else scatters the points. */
export function setDeviations(points: readonly FittedPoint[]): void {
  const usualError = middleOf(points, ({ point }) => point.error);
  const scatter = madToSigma * middleOf(points, ({ residual }) => Math.abs(residual));
  const floor = Math.max(scatter ** 2 - usualError ** 2, 0.5 * usualError ** 2, 1e-12);
  const unscaled = ({ point }: FittedPoint): number => Math.sqrt(floor + point.error ** 2);
  const scale = madToSigma * middleOf(points, (fitted) => Math.abs(fitted.residual) / unscaled(fitted));
  for (const fitted of points) fitted.deviation = Math.max(scale * unscaled(fitted), 1e-6);
}

/** The points' residuals under the geometries as they are. */
export function measurePoints(grid: Grid, exposures: readonly Exposure[]): FittedPoint[] {
  const modules = exposures[0]?.geometry.modules ?? [];
  const points = exposures.flatMap((each, exposure) =>
    each.points.map((point) => ({
      point,
      exposure,
      module: modules.findIndex((module) => holds(module, point)),
      residual: 0,
      deviation: 1,
    })),
  );
  const residuals = residualsOf(
    grid,
    exposures.map(({ geometry }) => geometry),
    points,
  );
  points.forEach((fitted, index) => (fitted.residual = residuals[index] ?? NaN));
  setDeviations(points);
  return points;
}

/** The derivatives of a point's residual by its module's motions. */
function moduleSlopes({ point, module }: FittedPoint, { modules, pixel1, pixel2 }: Poni): Record<string, number> {
  const { top = 0, left = 0, height = 0, width = 0 } = modules?.[module] ?? {};
  const [down, along] = [point.row - top - height / 2, point.column - left - width / 2];
  const rotation = (point.normalColumn * down * pixel1) / pixel2 - (point.normalRow * along * pixel2) / pixel1;
  return { shiftRow: point.normalRow, shiftColumn: point.normalColumn, rotation };
}

function linearised(
  grid: Grid,
  exposures: readonly Exposure[],
  geometries: Poni[],
  unknowns: Unknowns,
  points: readonly FittedPoint[],
): Row[] {
  const [first] = geometries;
  if (!first) return [];
  const residuals = residualsOf(grid, geometries, points);
  // Derivatives are taken on the rings. At the points themselves they would carry the points' noise, and bias the
  // distance by several σ where it is weakly determined.
  const feet = points.map(({ point, exposure, module }, index) => {
    const residual = residuals[index] ?? 0;
    const row = point.row - residual * point.normalRow;
    const column = point.column - residual * point.normalColumn;
    return { exposure, module, point: { row, column, spacing: point.spacing, gradient: point.gradient } };
  });
  const atFeet = residualsOf(grid, geometries, feet);
  const shared = range(unknowns.geometry.length);
  const columns = unknowns.geometry.map((unknown, index) => {
    const step = stepOf(unknown, first);
    const changes = shared.map((each) => (each === index ? step : 0));
    const moved = residualsOf(
      grid,
      movedGeometries(exposures, geometries, { ...unknowns, modules: [] }, changes),
      feet,
    );
    return moved.map((residual, row) => (residual - (atFeet[row] ?? 0)) / step);
  });
  const numbered = unknowns.modules.map((unknown, index) => ({ ...unknown, column: shared.length + index }));
  const byModule = new Map(groupsOf(numbered, ({ module }) => module).map((group) => [group[0].module, group]));
  return points.map((fitted, row) => {
    const { point, exposure, module, deviation } = fitted;
    const slopes = columns.map((column) => column[row] ?? 0);
    const own = byModule.get(module);
    const motions = own && moduleSlopes(fitted, first);
    for (const { name } of own ?? []) slopes.push(motions?.[name] ?? 0);
    const all = own ? [...shared, ...own.map(({ column }) => column)] : shared;
    return { point, exposure, module, deviation, residual: residuals[row] ?? NaN, slopes, columns: all };
  });
}

export function equationsOf(rows: readonly Row[], size: number, weightOf: (row: Row) => number): NormalEquations {
  const equations = new NormalEquations(size);
  for (const row of rows) equations.add(row.slopes, -row.residual, weightOf(row), row.columns);
  return equations;
}

export const weightOf = (row: Row): number => trustIn(row) / row.deviation ** 2;

/** Reweights several times on one linearisation, which is the costly part. `restrain` adds what is known beforehand. */
export function robustChange(
  rows: readonly Row[],
  size: number,
  restrain?: (equations: NormalEquations, change: readonly number[]) => void,
): { change: number[]; isSettled: boolean } {
  let change = range(size).fill(0);
  for (let pass = 0; pass < 5; pass++) {
    if (pass % 2 === 0) setDeviations(rows);
    const equations = equationsOf(rows, size, weightOf);
    restrain?.(equations, change);
    const step = equations.factor(1e-12).solve(equations.right);
    change = change.map((value, index) => value + (step[index] ?? 0));
    if (equations.product(step, step) < 0.01) return { change, isSettled: pass === 0 };
    for (const row of rows) {
      for (let i = 0; i < row.slopes.length; i++)
        row.residual += (row.slopes[i] ?? 0) * (step[row.columns[i] ?? 0] ?? 0);
    }
  }
  return { change, isSettled: false };
}

/** Huber's sandwich, which holds even where the weights are not the true inverse variances. */
export function covarianceOf(rows: readonly Row[], size: number): LinearFit['covariance'] {
  const bread = equationsOf(rows, size, weightOf).factor(1e-13);
  const filling = equationsOf(rows, size, (row) => (weightOf(row) * row.residual) ** 2);
  const lossSlope = sumOf(rows, (row) => trustIn(row) * (2 * trustIn(row) - 1)) / sumOf(rows, trustIn);
  const factor = rows.length / (rows.length - size) / lossSlope ** 2;
  return (a, b) => factor * filling.product(bread.solve(a), bread.solve(b));
}

/** How the unknowns would change if each point's residual did. */
export function responseTo({ points, size }: LinearFit, change: (point: RingPoint) => number): number[] {
  const equations = new NormalEquations(size);
  for (const row of points) equations.add(row.slopes, -change(row.point), weightOf(row), row.columns);
  return equations.factor(1e-13).solve(equations.right);
}

/** The change of a point's residual for each share by which the spacings grow, or the wavelength shrinks. */
export const strainSlopeIn =
  ({ wavelength }: LinearFit) =>
  ({ spacing, gradient }: RingPoint): number =>
    (2 * Math.tan(twoThetaOfLine(spacing, wavelength) / 2)) / gradient;

export function refine(grid: Grid, exposures: readonly Exposure[], unknowns: Unknowns): Refinement {
  const size = unknowns.geometry.length + unknowns.modules.length;
  const points = measurePoints(grid, exposures);
  if (points.length < size + 5) {
    throw new FiducialError(
      'untrustworthy',
      `Only ${points.length} ring points were found, which is too few for a fit.`,
    );
  }
  let geometries = movedGeometries(
    exposures,
    exposures.map(({ geometry }) => geometry),
    unknowns,
    [],
  );
  const wavelengthAt = unknowns.geometry.findIndex(({ name }) => name === 'wavelength');
  for (let pass = 0; ; pass++) {
    const rows = linearised(grid, exposures, geometries, unknowns, points);
    const { change, isSettled } = robustChange(rows, size);
    const stride = Math.abs(change[wavelengthAt] ?? 0) / (geometries[0]?.wavelength ?? NaN);
    const moved = movedGeometries(
      exposures,
      geometries,
      unknowns,
      change.map((part) => part * Math.min(1, longestStride / stride)),
    );
    const isSound =
      change.every(Number.isFinite) && moved.every(({ distance, wavelength }) => distance > 0 && (wavelength ?? 0) > 0);
    if (isSettled || pass >= 10 || !isSound) {
      const covariance = isSound ? covarianceOf(rows, size) : () => Infinity;
      const [wavelength, movesModules] = [geometries[0]?.wavelength ?? NaN, unknowns.modules.length > 0];
      return { geometries, unknowns, points: rows, size, wavelength, movesModules, covariance };
    }
    // Wavelength and distance lie along a narrow, bent valley. After a long step the rest must settle into it again.
    const rest = { ...unknowns, geometry: unknowns.geometry.filter(({ name }) => name !== 'wavelength') };
    geometries =
      stride > 0.003 ? refine(grid, exposuresAfter({ geometries: moved }, exposures), rest).geometries : moved;
  }
}

/** The deviation of the unknown at `index`. */
export function sigmaAt(refinement: Pick<LinearFit, 'size' | 'covariance'>, index: number): number {
  const unit = range(refinement.size).map((each) => (each === index ? 1 : 0));
  const sigma = Math.sqrt(refinement.covariance(unit, unit));
  return Number.isNaN(sigma) ? Infinity : sigma;
}

/** Of one of the first image's parameters; 0 if it was held. */
export function sigmaOf(refinement: Refinement, parameter: string): number {
  const index = refinement.unknowns.geometry.findIndex(({ exposure, name }) => exposure === 0 && name === parameter);
  return index < 0 ? 0 : sigmaAt(refinement, index);
}

export function exposuresAfter(
  { geometries }: Pick<Refinement, 'geometries'>,
  exposures: readonly Exposure[],
): Exposure[] {
  return exposures.map((exposure, index) => ({ ...exposure, geometry: geometries[index] ?? exposure.geometry }));
}
