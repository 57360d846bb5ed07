import { inverse, Matrix } from 'ml-matrix';
import { FiducialError } from '../../../model/errors.ts';
import type { Estimate, Transfer } from '../../../model/summaries/maps.ts';
import { at } from '../../base/typical.ts';

/** One level of light, as means over its sound pixels. Signals are above the dark, in ADU. */
export interface TransferPoint {
  exposure?: number;
  /** The means of the signal, its square and its cube: the light need not be even. */
  powers: [number, number, number];
  /** From frame to frame, the read noise included. */
  variance: Estimate;
  isSaturated: boolean;
}

/** The share of the full well up to which the gain is fitted, as in EMVA 1288, and that for the linearity. */
const gainRange = 0.7;
const linearityRange = 0.95;
const fewestLevels = 3;
const significantSigmas = 3;

const signalOf = ({ powers }: TransferPoint): number => powers[0];

interface Row {
  terms: number[];
  value: number;
  sigma: number;
}

/** Weighted least squares. The uncertainties grow where the points scatter more than they say. */
function fit(rows: Row[]): { values: number[]; sigmaOf: (factors: number[]) => number } {
  const design = new Matrix(rows.map(({ terms, sigma }) => terms.map((term) => term / sigma)));
  const observed = Matrix.columnVector(rows.map(({ value, sigma }) => value / sigma));
  const covariance = inverse(design.transpose().mmul(design));
  const solution = covariance.mmul(design.transpose()).mmul(observed);
  const excess = Math.max(
    1,
    design.mmul(solution).sub(observed).norm() ** 2 / Math.max(1, rows.length - design.columns),
  );
  return {
    values: solution.to1DArray(),
    sigmaOf: (factors) => Math.sqrt(excess * Matrix.rowVector(factors).mmul(covariance).dot(Matrix.rowVector(factors))),
  };
}

const series = (coefficients: number[], signal: number, factor: (power: number) => number): number =>
  coefficients.reduce((sum, coefficient, i) => sum + factor(i + 2) * coefficient * signal ** (i + 1), 1);
/** What the linearity correction multiplies a signal by, and what it multiplies a small change of it by. */
export const correctionAt = (coefficients: number[], signal: number): number => series(coefficients, signal, () => 1);
export const slopeAt = (coefficients: number[], signal: number): number =>
  series(coefficients, signal, (power) => power);

/** The variance stops growing at the full well, which lies between the level of most variance and the next. */
function findFullWell(points: TransferPoint[], ceiling: number): { peak?: number; fullWell: Estimate | null } {
  const usable = points.filter(({ isSaturated }) => !isSaturated);
  const peak = usable.reduce((most, point) => (point.variance.value > most.variance.value ? point : most));
  const later = points.slice(points.indexOf(peak) + 1);
  const isPast = ({ isSaturated, variance }: TransferPoint): boolean =>
    isSaturated || variance.value < peak.variance.value - 5 * Math.hypot(variance.sigma, peak.variance.sigma);
  const next = later.find(isPast);
  if (!next) return { fullWell: null };
  // A level that has all but lost its variance is clipped throughout, and so shows the well itself.
  const clipped = later.find(
    ({ isSaturated, variance }) => !isSaturated && variance.value < 0.02 * peak.variance.value,
  );
  if (clipped) {
    const [value, square] = clipped.powers;
    const sigma = Math.sqrt(Math.max(0, square - value ** 2, clipped.variance.value));
    return { peak: signalOf(peak), fullWell: { value, sigma } };
  }
  const [low, high] = [signalOf(peak), Math.max(signalOf(peak), next.isSaturated ? ceiling : signalOf(next))];
  return { peak: low, fullWell: { value: (low + high) / 2, sigma: (high - low) / Math.sqrt(12) } };
}

type Linearity = Pick<Transfer, 'nonLinearity' | 'linearityFrom' | 'coefficients'> & { rate?: number };

/** The corrected signal must be in proportion to the exposure. Signals are in units of the largest. */
function linearityByExposure(points: TransferPoint[], top: number): Linearity {
  const degree = points.length >= 6 ? 2 : 1;
  const longest = Math.max(...points.map(({ exposure = 0 }) => exposure));
  const { values, sigmaOf } = fit(
    points.map(({ exposure = 0, powers }) => ({
      terms: [exposure / longest, ...powers.slice(1, 1 + degree).map((power, i) => -power / top ** (i + 2))],
      value: powers[0] / top,
      // The light's steadiness limits this, far more than the counts do; the scatter of the fit supplies it.
      sigma: 1e-5 * (0.1 + powers[0] / top),
    })),
  );
  const [rate = NaN, ...relative] = values;
  return {
    linearityFrom: 'exposures',
    rate: (rate * top) / longest,
    coefficients: relative.map((value, i) => value / top ** (i + 1)),
    nonLinearity: { value: correctionAt(relative, 1) - 1, sigma: sigmaOf([0, ...relative.map(() => 1)]) },
  };
}

/** To first order, a correction s·(1 + c·s) goes with a shot noise of gain · s·(1 - 3c·s). */
function linearityByVariance(points: TransferPoint[], top: number, readVariance: number): Linearity {
  const { values, sigmaOf } = fit(
    points.map(({ powers, variance }) => ({
      terms: [powers[0] / top, powers[1] / top ** 2],
      value: variance.value - readVariance,
      sigma: variance.sigma,
    })),
  );
  const factor = -1 / (3 * at(values, 0));
  const nonLinearity = { value: factor * at(values, 1), sigma: sigmaOf([0, factor]) };
  return { linearityFrom: 'variance', coefficients: [nonLinearity.value / top], nonLinearity };
}

function findLinearity(points: TransferPoint[], readVariance: number): Linearity {
  const top = Math.max(...points.map(signalOf));
  const exposures = new Set(points.map(({ exposure }) => exposure));
  const isTimed = !exposures.has(undefined) && exposures.size >= fewestLevels;
  const found = isTimed ? linearityByExposure(points, top) : linearityByVariance(points, top, readVariance);
  const isSignificant = (value: number): boolean => Math.abs(value) > significantSigmas * found.nonLinearity.sigma;
  const bends = points.some((point) => isSignificant(correctionAt(found.coefficients, signalOf(point)) - 1));
  return { ...found, coefficients: bends ? found.coefficients.map((value) => Number(value.toPrecision(4))) : [] };
}

/** `points` are in rising order of light. `ceiling` is the signal at which samples are marked as saturated. */
export function fitTransfer(points: TransferPoint[], readVariance: Estimate, ceiling: number): Transfer {
  const isLit = (point: TransferPoint): boolean => !point.isSaturated && signalOf(point) > 0;
  const require = (count: number): void => {
    if (count >= fewestLevels) return;
    const cause = `needs ${fewestLevels} lit levels well below saturation, but ${count} of the ${points.length} are`;
    throw new FiducialError('bad-option', `The photon transfer ${cause}.`);
  };
  require(points.filter(isLit).length);
  const { peak = Infinity, fullWell } = findFullWell(points, ceiling);
  const below = (share: number): TransferPoint[] =>
    points.filter((point) => isLit(point) && signalOf(point) <= share * peak);
  const used = below(gainRange).length >= fewestLevels ? below(gainRange) : below(linearityRange);
  require(used.length);

  const { rate, ...linearity } = findLinearity(below(linearityRange), readVariance.value);
  const { coefficients, nonLinearity } = linearity;
  // The shot noise that a gain of 1 would give. The brighter pixels of a level weigh more in it.
  const shotOf = ({ powers: [mean, square] }: TransferPoint): number =>
    (mean * correctionAt(coefficients, square / mean)) / slopeAt(coefficients, square / mean) ** 2;
  const { values, sigmaOf } = fit(
    used.map((point) => ({
      terms: [shotOf(point)],
      value: point.variance.value - readVariance.value,
      sigma: Math.hypot(point.variance.sigma, readVariance.sigma),
    })),
  );
  const value = at(values, 0);
  const gain = { value, sigma: Math.hypot(sigmaOf([1]), coefficients.length > 0 ? value * nonLinearity.sigma : 0) };
  if (!(gain.value > significantSigmas * gain.sigma)) {
    throw new FiducialError(
      'untrustworthy',
      'The variance does not grow with the signal, so these flats give no gain.',
    );
  }
  const readNoise = Math.sqrt(readVariance.value);
  return {
    ...{ gain, fullWell, ...linearity },
    readNoise: { value: readNoise, sigma: readNoise > 0 ? readVariance.sigma / (2 * readNoise) : 0 },
    levels: points.map((point) => ({
      exposure: point.exposure ?? null,
      signal: signalOf(point),
      variance: point.variance,
      fitted: readVariance.value + (signalOf(point) > 0 ? value * shotOf(point) : 0),
      departure: rate && point.exposure ? signalOf(point) / (rate * point.exposure) - 1 : null,
      isUsed: used.includes(point),
    })),
  };
}
