import type { Integration, Interval } from '../../../model/recipe/integration.ts';
import type { Coordinate } from '../../../model/units/radial-units.ts';
import type { CorrectionInput } from './correction.ts';
import type { Hdf5Contents } from './file-types.ts';
import type { Placement } from './geometry.ts';
import type { NativeTask } from './task.ts';

/** Angles are in radians and the radius in metres. A range that is left out is what the unmasked pixels cover. */
export interface MatrixRequest {
  placement: Placement;
  mask: Uint8Array;
  coordinate: Coordinate;
  split: Integration['split'];
  radialBins: number;
  radialRange?: Interval;
  isLogarithmic?: boolean;
  /** Zero for a 1D pattern. For one part of q on a sample, these two are of the other part. */
  azimuthBins: number;
  azimuthRange?: Interval;
  /** In place of those two: the start and the end of each sector. */
  sectorEnds?: number[];
  /** The sample's axes along the beam, sideways and along its normal, each as up, across and along. */
  sampleAxes?: number[];
  /** Whether each pixel's variance is to come from the scatter along its ring. */
  measuresScatter?: boolean;
}

/** A range falls where no pixel lies outside the mask. */
export type Cover = Record<'radialRange' | 'azimuthRange', Interval>;

/** Every pixel's share of every bin, held in native memory for as long as `handle` lives. */
export interface NativeMatrix extends Cover {
  /** Absent where no pixel lies in the range. */
  handle?: object;
}

/** The error of a map that all frames have had: its variance in each bin's signal, and each frame's share of it. */
export type SharedError = Record<'variances' | 'shares', Float32Array>;

export interface IntegrationRequest extends CorrectionInput {
  matrix: object;
  /** In σ. */
  clip?: number;
  /** The signal of one count, below whose σ no bin's falls. 0 if it is unknown. */
  oneCount: number;
  /** A bin has no value if more than this share of its pixels is saturated. */
  mostSaturated: number;
  /** Multiplies each bin's variance. It is above 1 where neighbouring pixels share their noise. */
  covarianceFactor: number;
  /** Makes one pattern of each run of frames with the same number. */
  combine?: {
    groupOfFrame: Uint32Array;
    sharedErrors: SharedError[];
    /** For one pattern that several requests add to: five sums for each bin, which start at 0. */
    carried?: Float64Array;
  };
  /** An array with room for every pattern, or the path of a dataset in `hdf5`. */
  outputs: Partial<Record<'intensity' | 'sigma' | 'count' | 'saturated' | 'signalVariance', Float32Array | string>>;
  hdf5?: Hdf5Contents;
  /** Takes 1 for each bin that any frame fills, and 2 for each that saturation leaves without a value in any. */
  binStates?: Uint8Array;
  /** Takes 1D patterns, each merged from the patterns that name its row. */
  overview?: { rowOfFrame: Uint32Array; intensity: Float32Array };
}

export interface IntegrationResult {
  /** The bins that are empty in every frame, and the frames in which every bin is. */
  emptyBins: number;
  emptyFrames: number;
  /** The bins that saturation leaves without a value in any frame, and the frames that have one. */
  saturatedBins: number;
  saturatedFrames: number;
}

export interface IntegrationFunctions {
  makeMatrix: NativeTask<MatrixRequest, NativeMatrix>;
  measureCover: NativeTask<MatrixRequest, Cover>;
  integrate: NativeTask<IntegrationRequest, IntegrationResult>;
  /** For the benchmark. It times one batch, and fills no outputs. */
  timeIntegration: NativeTask<IntegrationRequest, Record<'frames' | 'uploadSeconds' | 'integrateSeconds', number>>;
}
