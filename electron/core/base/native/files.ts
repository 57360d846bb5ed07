import type { Dtype } from '../../../model/series.ts';
import type { Validity } from './correction.ts';
import type { FramePlan, Hdf5Contents, Hdf5File, Pixels, TiffContents } from './file-types.ts';
import type { NativeTask } from './task.ts';

export interface GrowingHdf5 {
  append(request: { path: string; frames: number; data: Pixels }): void;
  close(): void;
}

export interface FileFunctions {
  /** `folder` ends in a slash. Gives the paths that are not hidden, in the order of their bytes, each ending in \0. */
  listFolder(folder: string): string;
  /** `paths` are separated by \0. */
  arePlainFiles(paths: string): boolean;
  /** Whether a file that begins with `start` is packed with gzip or bzip2. */
  isPacked(request: { file: string; start: Uint8Array }): boolean;
  peekPacked(request: { file: string; length: number }): Buffer;
  openUnpacked(file: string): { descriptor: number; close(): void };
  openHdf5(file: string): Hdf5File;
  writeHdf5(contents: Hdf5Contents): void;
  /** A file that others can read in SWMR mode while its datasets without frames grow. */
  startHdf5(contents: Hdf5Contents): GrowingHdf5;
  /** All the frames of some datasets. `frameBytes` is the most that one frame of any has. */
  copyFrames: NativeTask<{ hdf5: Hdf5Contents; source: string; paths: string[]; frames: number; frameBytes: number }>;
  inspectTiff(file: string, mostPages: number): TiffContents;
  writeTiff(request: {
    file: string;
    dtype: Dtype;
    rows: number;
    columns: number;
    pixels: Pixels;
    description?: string;
  }): void;
  readFrames: NativeTask<{ plan: FramePlan; into: Pixels }>;
  /** With `bits` of 0, any value but zero masks. */
  readMask: NativeTask<{ plan: FramePlan; bits: number; into: Uint8Array }>;
  averageFrames: NativeTask<{ plan: FramePlan; validity: Validity; mean: Float32Array; varianceOfMean?: Float32Array }>;
}
