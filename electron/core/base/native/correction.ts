import type { Recipe } from '../../../model/recipe.ts';
import type { FrameStatistics } from '../../../model/series.ts';
import type { FramePlan, Hdf5Contents } from './file-types.ts';
import type { NativeTask } from './task.ts';

/** Inclusive bounds on raw values, which must lie within the frames' type. */
export interface Validity {
  errorRanges: { low: number; high: number }[];
  validLow: number;
  validHigh: number;
}

export interface PixelMap {
  values: Float32Array;
  variance?: Float32Array;
}

/** Three planes each: G0, G1 and G2. Gains are in ADU for one unit of the result. */
export interface JungfrauMaps {
  pedestals: Float32Array;
  gains: Float32Array;
}

export interface CorrectionMaps {
  mask?: Uint8Array;
  jungfrau?: JungfrauMaps;
  offset?: PixelMap;
  /** Up to three coefficients c: a signal s becomes s · (1 + c[0]·s + c[1]·s² + c[2]·s³). */
  linearity?: number[];
  /** Taken off after the linearity, as each frame's `subtractions` say. */
  background?: Required<PixelMap>;
  /** Multiplied in this order. Their errors are taken to be independent. */
  divisors?: PixelMap[];
  /** What an earlier job has divided the frames by. It is not applied again, but their noise and weight follow from it. */
  earlierDivisor?: Float32Array;
}

/** What every job on corrected frames is given. */
export interface CorrectionInput {
  plan: FramePlan;
  validity: Validity;
  maps: CorrectionMaps;
  /** For each of the plan's frames, a finite factor of its values. Its square multiplies their variances. */
  frameScales?: Float32Array;
  /** For each of the plan's frames, before its scale: its share of the background, and what is left of the dark. */
  subtractions?: Float32Array;
  /** A gain of null is 1, and any model but pyFAI's is Poisson's. */
  noise: Recipe['noise'];
  /** A float32 image for each of the plan's frames, which takes the place of the noise model. */
  storedVariance?: FramePlan;
  /** One without an index is the CPU. */
  devices: { openclIndex?: number }[];
}

/** Where each output pixel takes its value from, in the layout of native/warp/table.hpp. */
export interface WarpTable {
  /** On each axis; 0 is the area kernel. */
  taps: number;
  flagTaps: number;
  sources: Uint8Array;
  starts: Uint8Array;
  overlaps: Uint8Array;
}

export interface CorrectionRequest extends CorrectionInput {
  /** An array with room for every frame, or the path of a dataset in `hdf5`. */
  outputs: {
    counts?: Int32Array | string;
    value?: Float32Array | string;
    variance?: Float32Array | string;
    flags?: Uint8Array | string;
  };
  /** Says that the arrays hold the results under this mask, all else being the same. The CPU then redoes only what differs. */
  earlierMask?: Uint8Array;
  hdf5?: Hdf5Contents;
  /** Rearranges each frame on its way into `hdf5`: see instrument/jungfrau-assembly.ts. */
  assembly?: { source: Int32Array; share: Float32Array };
  /** Resamples the value, the variance and the flags. Not for `counts`. */
  warp?: WarpTable;
}

export interface CorrectionResult {
  statistics: FrameStatistics[];
}

export type KernelTiming = Record<'frames' | `${'kernel' | 'copy' | 'upload'}${'Bytes' | 'Seconds'}`, number>;

export interface OpenclDevice {
  name: string;
  isGpu: boolean;
  sharesHostMemory: boolean;
  hasDoubles: boolean;
  computeUnits: number;
}

export interface CorrectionFunctions {
  threadCount: number;
  /** Loads the OpenCL drivers, which may crash the process: see base/drivers.ts. */
  listOpenclDevices: NativeTask<object, OpenclDevice[]>;
  openDevice: NativeTask<{ openclIndex: number; pinsAhead?: boolean }>;
  programsBuilt(openclIndex: number): number;
  correct: NativeTask<CorrectionRequest, CorrectionResult>;
  addUpFrames: NativeTask<
    Record<'sum' | 'varianceSum', Float64Array> &
      Record<'value' | 'variance', Float32Array> & { count: Uint32Array; frames: number }
  >;
  timeKernel: NativeTask<CorrectionRequest, KernelTiming>;
}
