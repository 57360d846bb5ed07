// The native module's functions, as native/binding defines them.
import { createRequire } from 'node:module';
import type { Recipe } from '../../contract/recipe.ts';
import type { Dtype, FrameStatistics } from '../../contract/series.ts';
import type { Limits, Scale, Viewport } from '../../contract/view.ts';
import type { FrameLayout, FramePlan, Hdf5Contents, Hdf5File, Pixels, TiffContents } from './file-types.ts';

/** Runs off the main thread. The request's arrays must be left alone until `result` settles. */
export type Job<Request, Result = undefined> = (
  request: Request,
  onProgress: (framesDone: number) => void,
) => { result: Promise<Result>; cancel: () => void };

/** Inclusive bounds on raw values, which must lie within the frames' type. */
export interface Validity {
  errorRanges: { low: number; high: number }[];
  validLow: number;
  validHigh: number;
}

export interface CorrectionMaps {
  mask?: Uint8Array;
  dark?: Float32Array;
  darkVariance?: Float32Array;
  flat?: Float32Array;
  flatVariance?: Float32Array;
  solidAngle?: Float32Array;
  polarization?: Float32Array;
}

export interface CorrectionRequest {
  plan: FramePlan;
  validity: Validity;
  maps: CorrectionMaps;
  noise: Recipe['noise'];
  /** One without an index is the CPU. */
  devices: { openclIndex?: number }[];
  /** An array with room for every frame, or the path of a dataset in `hdf5`. */
  outputs: {
    counts?: Int32Array | string;
    value?: Float32Array | string;
    variance?: Float32Array | string;
    flags?: Uint8Array | string;
  };
  hdf5?: Hdf5Contents;
}

export interface CorrectionResult {
  statistics: FrameStatistics[];
  /** From the first read to the last delivery. */
  seconds: number;
}

export type KernelTiming = Record<'frames' | `${'kernel' | 'copy' | 'upload'}${'Bytes' | 'Seconds'}`, number>;

export interface OpenclDevice {
  name: string;
  isGpu: boolean;
  sharesHostMemory: boolean;
  hasDoubles: boolean;
  computeUnits: number;
}

/** Up, across, along the beam; in metres. */
export type Vector = [number, number, number];

/** A flat detector in the laboratory, with the sample at the origin. */
export interface Placement {
  /** The centre of pixel [0, 0]. */
  firstPixel: Vector;
  rowStep: Vector;
  columnStep: Vector;
  distance: number;
  rows: number;
  columns: number;
}

export interface RingProfile {
  firstAngle: number;
  angleStep: number;
  mean: number[];
  explained: number;
}

export interface FlaggedImage extends FrameLayout {
  pixels: Pixels;
  flags: Uint8Array;
  /** Pixels with any of these flags have no value to show. */
  hiddenFlags: number;
}

export interface RenderRequest {
  image: FlaggedImage;
  viewport: Viewport;
  scale: Scale;
  low: number;
  high: number;
  ramp: Uint32Array;
  flagColours: Uint32Array;
  mask: Uint8Array;
  maskColours: Uint32Array;
  into: Uint32Array;
}

interface NativeModule {
  threadCount: number;
  /** Loads the OpenCL drivers, which may crash the process: see devices/devices.ts. */
  listOpenclDevices(): OpenclDevice[];
  programsBuilt(openclIndex: number): number;
  correct: Job<CorrectionRequest, CorrectionResult>;
  timeKernel: Job<CorrectionRequest, KernelTiming>;

  openHdf5(file: string): Hdf5File;
  writeHdf5(contents: Hdf5Contents): void;
  inspectTiff(file: string): TiffContents;
  writeTiff(request: { file: string; dtype: Dtype; rows: number; columns: number; pixels: Pixels }): void;
  readFrames: Job<{ plan: FramePlan; into: Pixels }>;
  /** With `bits` of 0, any value but zero masks. */
  readMask: Job<{ plan: FramePlan; bits: number; into: Uint8Array }>;
  averageFrames: Job<{ plan: FramePlan; validity: Validity; mean: Float32Array; varianceOfMean?: Float32Array }>;

  fillSolidAngle(request: { placement: Placement; factor: number; into: Float32Array }): void;
  fillPolarization(request: { placement: Placement; factor: number; axisOffset: number; into: Float32Array }): void;
  profileRings(request: { placement: Placement; image: Float32Array }): RingProfile;
  /** `spans` holds pairs: a span's first pixel, and the one after its last. */
  paintMask(request: {
    mask: Uint8Array;
    layer: number;
    bitmap?: Uint8Array;
    bits?: number;
    spans?: Uint32Array;
  }): void;
  countMasked(request: { mask: Uint8Array; layers: number }): number;
  automaticLimits(image: FlaggedImage): Limits | undefined;
  renderView(request: RenderRequest): void;
}

export const native = createRequire(import.meta.url)('#native') as NativeModule;
