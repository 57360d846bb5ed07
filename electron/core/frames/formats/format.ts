import { FiducialError } from '../../../model/errors.ts';
import type { ComponentLevels, ReadOptions } from '../../../model/input.ts';
import type { Notice } from '../../../model/notice.ts';
import type { Point } from '../../../model/recipe.ts';
import type { Header } from '../../../model/series.ts';
import {
  arrayTypes,
  type Encoding,
  type FrameLayout,
  type FramePlan,
  type FrameStretch,
} from '../../base/native/file-types.ts';
import type { FoundHistory } from './history.ts';
import type { FileBytes } from './file-bytes.ts';
import { damaged, unsupported } from './refusals.ts';

/** Frames that keep their numbers but have no data. */
export interface MissingStretch {
  count: number;
  /** Names the file and the cause. */
  missing: string;
}

/** Frames whose files have not been looked at yet, so that a long series opens at once. `count` is a forecast. */
export interface UncheckedStretch {
  count: number;
  /** Whether the forecast is known to be right without a look, so that later frames can be numbered. */
  isCountSure?: () => boolean;
  check(): Pick<Images, 'stretches'> & Partial<Pick<Images, 'linkedFiles' | 'sideFiles' | 'notices'>>;
}
export type Stretch = FrameStretch | MissingStretch | UncheckedStretch;

/** Pixels that the file itself rules out: those with any of the low 16 bits set. */
export interface OwnMask extends FramePlan {
  /** The rule in words. */
  says: string;
}

/** A number that a file gives for all its frames, or for each. */
export interface OwnValue {
  name: string;
  unit?: string;
  values: number | ArrayLike<number>;
  /** Where a link may have led elsewhere for them. */
  files?: string[];
}

/** What a file says if it holds one module of a detector that writes a file for each. */
export interface OwnModule {
  id?: string;
  /** Of its first pixel on the detector's plane, in pixels. */
  place?: Point;
  /** The dataset that gives the place. */
  source: string;
  /** The number that the detector gave each frame. */
  sequence: Float64Array;
}

/** What is found in one file. */
export interface Images extends FrameLayout {
  format: string;
  stretches: Stretch[];
  header: Header;
  /** With `wanted`, it need give no others. */
  readValues?: (frames: number, wanted?: string[]) => OwnValue[];
  /** Those for all its frames. */
  ownMasks: OwnMask[];
  /** The same for each channel, where channels with masks of their own are read in turn. */
  channelMasks?: OwnMask[][];
  /** Whether it also has a mask for each frame. */
  hasFrameMasks?: boolean;
  simulated: boolean;
  /** Where Fiducial wrote them. */
  history?: FoundHistory;
  /** Further files that the frames come from. */
  linkedFiles: string[];
  /** Further files that its masks or its header come from. Several series may share those. */
  sideFiles?: string[];
  notices: Notice[];
  /** The interleaved 8-bit samples of a pixel, where there are several. */
  samples?: number;
  /** Set where a component's values are not the stored ones. */
  levels?: ComponentLevels;
  /** The names of a detector's threshold channels, where it has several. */
  channels?: string[];
  /** The one that is read, unless all are. */
  channel?: number;
  module?: OwnModule;
  /** The length of the axis that a `panel` was taken from. */
  panelCount?: number;
  /** A program has the file open for writing. */
  isBeingWritten?: boolean;
}
export type Found = FrameLayout & Pick<Images, 'stretches'> & Partial<Images>;

/** What the file is wanted for, which helps to choose among its datasets. */
export type Role = 'series' | 'dark' | 'flat' | 'mask' | 'variance';

export interface OpenOptions extends ReadOptions {
  role: Role;
  dataset?: string;
  /** Of a dataset whose last axis before the images counts the panels of one frame. */
  panel?: number;
  /** Whether other files must have the same type. */
  isOneOfMany: boolean;
}

export interface Format {
  name: string;
  recognises(bytes: FileBytes): boolean;
  open(bytes: FileBytes, options: OpenOptions): Found;
}

/** Every job has to hold at these, and some need over a hundred bytes for each pixel. */
export const limits = { pixelsPerFrame: 10_240 ** 2, frames: 10_000_000 };

/** Called before anything is allocated on a header's word. */
export function checkLimits(file: string, rows: number, columns: number, frames: number): void {
  if (!(rows > 0 && columns > 0 && frames > 0)) throw unsupported(file, 'holds no pixels');
  if (rows * columns > limits.pixelsPerFrame) {
    const claim = `claims frames of ${rows} × ${columns} pixels`;
    throw unsupported(file, `${claim}, and the limit is ${limits.pixelsPerFrame} pixels`);
  }
  if (frames > limits.frames) throw unsupported(file, `claims ${frames} frames, and the limit is ${limits.frames}`);
}

export const frameBytes = ({ dtype, rows, columns }: FrameLayout): number =>
  rows * columns * arrayTypes[dtype].BYTES_PER_ELEMENT;

export const countFrames = (stretches: Stretch[]): number => stretches.reduce((sum, { count }) => sum + count, 0);

/** Uncompressed frames, which the file must hold in full. */
export function rawStretch(
  bytes: FileBytes,
  layout: FrameLayout,
  { offset = 0, count = 1, stride = frameBytes(layout), bigEndian = false },
): FrameStretch {
  checkLimits(bytes.file, layout.rows, layout.columns, count);
  bytes.requireLength(offset + (count - 1) * stride + frameBytes(layout));
  return { file: bytes.file, source: { kind: 'raw', offset, stride, bigEndian }, first: 0, count };
}

/** One compressed frame. A claim of more than `densest` pixels a byte is refused before room is made for them. */
export function encodedStretch(
  bytes: FileBytes,
  { rows, columns }: FrameLayout,
  { offset, length, densest }: Record<'offset' | 'length' | 'densest', number>,
  encoding: Encoding,
): FrameStretch {
  checkLimits(bytes.file, rows, columns, 1);
  bytes.requireLength(offset + length);
  if (rows * columns > length * densest) {
    throw damaged(bytes.file, `claims ${rows} × ${columns} pixels, which its ${length} bytes of data cannot hold`);
  }
  return { file: bytes.file, source: { kind: 'encoded', offset, length, encoding }, first: 0, count: 1 };
}

/** A mask that follows from a file's structure. `pixels` holds 1 where it masks. */
export function madeMask(rows: number, columns: number, pixels: Uint8Array, says: string): OwnMask {
  const source = { kind: 'memory', frames: pixels } as const;
  return { dtype: 'uint8', rows, columns, stretches: [{ file: '', source, first: 0, count: 1 }], says };
}

export function describeLayout({ rows, columns, dtype }: FrameLayout): string {
  return `${rows} × ${columns} ${dtype}`;
}

export function requireSameLayout(what: string, layout: FrameLayout, firstName: string, first: FrameLayout): void {
  if (layout.rows === first.rows && layout.columns === first.columns && layout.dtype === first.dtype) return;
  throw new FiducialError(
    'shape-mismatch',
    `${what}: is ${describeLayout(layout)}, but ${firstName} is ${describeLayout(first)}. ` +
      'All frames of a series must have one shape and type.',
  );
}
