import type { Thresholds } from '../../../model/recipe/maps.ts';
import type { Dtype } from '../../../model/series.ts';
import type { MapFigures } from '../../../model/summaries/maps.ts';
import type { CorrectionInput } from './correction.ts';
import type { NativeTask } from './task.ts';

/** value = (sample - offset) · scale */
export interface Line {
  offset?: Float32Array;
  scale?: Float32Array;
}

export interface ClipSettings {
  sigmas: number;
  /** What one photon adds to a sample, should the samples prove to be counts. It is before any frame's scale. */
  quantum: number;
  /** Whether a pixel's σ is at least its neighbours' typical one. */
  poolsNoise: boolean;
}

/** The arrays are outputs, and must hold zeros. */
export interface ReduceRequest extends CorrectionInput, Line {
  /** Whether the samples are the corrected floats, and not the raw values, which need a correction that is a line. */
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
type WithTypical = ClippedSeries & { typicalVariance: number };
/** See native/maps/defects.hpp. */
export type DefectScores = Record<keyof Omit<Thresholds, 'dead'> | 'response', Float32Array> & { certain: Uint32Array };
type LineNumbers = Record<'rows' | 'columns', number[]>;

export interface StatisticsFunctions {
  momentBytes(request: { dtype: Dtype }): number;
  /** Progress runs to the frames times one for the moments, one for a median and three for clipping, which has one. */
  reduceFrames: NativeTask<ReduceRequest, ReduceResult>;
  mergeMoments: NativeTask<{ dtype: Dtype; total: BigUint64Array; part: BigUint64Array }>;
  summariseMoments: NativeTask<{ dtype: Dtype; moments: BigUint64Array } & Line & Partial<Summary>>;
  scoreDefects: NativeTask<
    Grid & { darks: ClippedSeries; flats?: ClippedSeries; chipEdges: LineNumbers; scores: DefectScores },
    LineNumbers
  >;
  markDefects: NativeTask<
    Grid & { scores: DefectScores; thresholds: Thresholds; mask: Uint32Array },
    LineNumbers & { pixelsWithBit: number[]; defective: number }
  >;
  /** These three are described in native/maps/dark_and_flat.hpp. */
  fillDark: NativeTask<
    { darks: WithTypical } & Record<'dark' | 'darkVariance' | 'noise' | 'noiseVariance', Float32Array>
  >;
  fillFlat: NativeTask<
    Grid &
      Record<'darks' | 'flats', WithTypical> &
      Record<'flat' | 'variance', Float32Array> & {
        defects: Uint32Array;
        doublePixels?: LineNumbers;
        flicker: number;
        linearity: number[];
        shapeWidth: number;
        illumination?: Float32Array;
      }
  >;
  measureOverload(
    request: Grid & { flats: ClippedSeries },
  ): Record<'present' | 'marked' | 'ceiling' | 'atCeiling', number>;
  /** NaN where there is no value. The median of a large map is that of a sample. */
  describeMap: NativeTask<{ values: Float32Array | Float64Array }, Record<keyof MapFigures, number>>;
}
