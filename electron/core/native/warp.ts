import { addon, type Job } from './addon.ts';
import type { CorrectionInput, WarpTable } from './correction.ts';
import type { PixelBox } from './distortion.ts';
import type { Distortion } from './geometry.ts';

/** From the detector's pixels to ideal ones or, if `isInverse`, back. */
export interface Mapping {
  rows: number;
  columns: number;
  distortion?: Distortion;
  /** `toIdeal` is a 3 × 3 matrix, row by row, that acts on a distorted position (row, column, 1). */
  modules: (PixelBox & { toIdeal: number[] })[];
  isInverse: boolean;
  /** Whether the distortion curves between the corners, as a spline's does. */
  isCubic: boolean;
}

interface WarpFunctions {
  makeWarpTable: Job<
    { mapping: Mapping; taps: number; gridPitch: number; keepFlux: boolean },
    Omit<WarpTable, 'taps' | 'flagTaps'> & { largestPositionError: number; pixelsWithData: number }
  >;
  /** Median seconds for one frame that lies corrected on an OpenCL device. */
  timeWarp: Job<CorrectionInput & { warp: WarpTable }, number>;
}

export const warpFunctions = addon as WarpFunctions;
