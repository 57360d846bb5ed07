import type { Placement } from './geometry.ts';
import type { NativeTask } from './task.ts';

interface Image {
  /** NaN where invalid. */
  image: Float32Array;
  rows: number;
  columns: number;
}

/** The records' fields are those of the structs in native/rings, in their order. */
export interface RingFunctions {
  /** Fills saturated pixels with the highest value, and makes hot ones NaN. */
  cleanImage: NativeTask<Image & { flags?: Uint8Array | Uint8ClampedArray; saturatedBits: number }>;
  /** For each halving of the image, five numbers for each Feature, the most significant first. */
  findRingFeatures: NativeTask<Image & { leastSignificance: number }, Float32Array[]>;
  readProbes: NativeTask<{
    placement: Placement;
    image: Float32Array;
    count: number;
    probes: Float64Array;
    readings: Float64Array;
  }>;
}
