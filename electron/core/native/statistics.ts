import type { MapFigures } from '../../contract/map-results.ts';
import type { Thresholds } from '../../contract/recipe/maps.ts';
import type { Dtype } from '../../contract/series.ts';
import { addon, type Job } from './addon.ts';
import type { CorrectionInput } from './correction.ts';

/** value = (sample - offset) · scale */
export interface Line {
  offset?: Float32Array;
  scale?: Float32Array;
}

export interface ClipSettings {
  sigmas: number;
  /** What one photon adds to a sample, should the samples prove to be counts. */
  quantum: number;
  /** Whether a pixel's σ is at least its neighbours' typical one. */
  poolsNoise: boolean;
}

/** The arrays are outputs, and must hold zeros. */
export interface ReduceRequest extends CorrectionInput, Line {
  /** Whether the samples are the corrected floats, and not the raw values. */
  isCorrected: boolean;
  /** Valid samples beyond it count as `outside`. */
  window?: { low: number; high: number };
  moments: BigUint64Array;
  median?: Float64Array;
  clip?: ClipSettings & { moments: BigUint64Array };
}

export interface ReduceResult {
  hasOffset: boolean;
  hasScale: boolean;
  /** These two are known after clipping. */
  isWhole: boolean;
  isCounting: boolean;
  /** For each device, the frames that it added in all passes, and why it stopped if it did. */
  shares: { frames: number; failure?: string }[];
  passes: number;
}

export type Summary = Record<'mean' | 'variance' | 'min' | 'max', Float64Array> &
  Record<'count' | 'saturated' | 'error' | 'outside', Uint32Array>;

export interface Grid {
  rows: number;
  columns: number;
}

export type ClippedSeries = Summary & { quantum: number; isWhole: boolean };
/** See native/maps/defects.hpp. */
export type DefectScores = Record<keyof Omit<Thresholds, 'dead'> | 'response', Float32Array> & { certain: Uint32Array };
type LineNumbers = Record<'rows' | 'columns', number[]>;

interface StatisticsFunctions {
  momentBytes(request: { dtype: Dtype }): number;
  /** Progress runs to the frames times one for the moments, one for a median and three for clipping, which has one. */
  reduceFrames: Job<ReduceRequest, ReduceResult>;
  mergeMoments: Job<{ dtype: Dtype; total: BigUint64Array; part: BigUint64Array }>;
  summariseMoments: Job<{ dtype: Dtype; moments: BigUint64Array } & Line & Partial<Summary>>;
  scoreDefects: Job<
    Grid & { darks: ClippedSeries; flats?: ClippedSeries; chipEdges: LineNumbers; scores: DefectScores },
    LineNumbers
  >;
  markDefects: Job<
    Grid & { scores: DefectScores; thresholds: Thresholds; mask: Uint32Array },
    LineNumbers & { pixelsWithBit: number[]; defective: number }
  >;
  fitIllumination: Job<Grid & { image: Float32Array; width: number; shape: Float32Array }>;
  /** NaN where there is no value. The median of a large map is that of a sample, unless it is to be exact. */
  describeMap: Job<{ values: Float32Array | Float64Array; isExact?: boolean }, Record<keyof MapFigures, number>>;
}

export const statisticsKernels = addon as StatisticsFunctions;
