import { FiducialError } from '../../contract/errors.ts';
import type { Levels, ReadOptions } from '../../contract/read-options.ts';
import type { Header } from '../../contract/series.ts';
import { arrayTypes, type Encoding, type FrameLayout, type FramePlan, type FrameRun } from '../native/file-types.ts';
import type { FileBytes } from './file-bytes.ts';
import { damaged, unsupported } from './refusals.ts';

/** Frames that keep their numbers but have no data. */
export interface MissingRun {
  count: number;
  /** Names the file and the cause. */
  missing: string;
}

/** Frames whose files have not been looked at yet, so that a long series opens at once. `count` is a forecast. */
export interface UncheckedRun {
  count: number;
  check(): Pick<Images, 'runs'> & Partial<Pick<Images, 'linkedFiles' | 'warnings'>>;
}
export type Run = FrameRun | MissingRun | UncheckedRun;

/** Pixels that the file itself rules out: those with any of the low 16 bits set. */
export interface OwnMask extends FramePlan {
  /** The rule in words. */
  says: string;
}

/** What is found in one file. */
export interface Images extends FrameLayout {
  format: string;
  runs: Run[];
  header: Header;
  ownMasks: OwnMask[];
  simulated: boolean;
  /** Further files that the frames come from. */
  linkedFiles: string[];
  warnings: string[];
  /** The interleaved 8-bit samples of a pixel, where there are several. */
  samples?: number;
  /** Set where a component's values are not the stored ones. */
  levels?: Levels;
  /** The names of a detector's threshold channels, where it has several. */
  channels?: string[];
  /** The one that is read, unless all are. */
  channel?: number;
  /** A program has the file open for writing. */
  isBeingWritten?: boolean;
}
export type Found = FrameLayout & Pick<Images, 'runs'> & Partial<Images>;

/** What the file is wanted for, which helps to choose among its datasets. */
export type Role = 'series' | 'dark' | 'flat' | 'mask' | 'variance';

export interface OpenOptions extends ReadOptions {
  role: Role;
  dataset?: string;
  /** Whether other files must have the same type. */
  isOneOfMany: boolean;
}

export interface Format {
  name: string;
  recognises(bytes: FileBytes): boolean;
  open(bytes: FileBytes, options: OpenOptions): Found;
}

export const limits = { pixelsPerFrame: 2 ** 30, frames: 10_000_000 };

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

export const countFrames = (runs: Run[]): number => runs.reduce((sum, { count }) => sum + count, 0);

/** Uncompressed frames, which the file must hold in full. */
export function rawRun(
  bytes: FileBytes,
  layout: FrameLayout,
  { offset = 0, count = 1, stride = frameBytes(layout), bigEndian = false },
): FrameRun {
  checkLimits(bytes.file, layout.rows, layout.columns, count);
  bytes.requireLength(offset + (count - 1) * stride + frameBytes(layout));
  return { file: bytes.file, source: { kind: 'raw', offset, stride, bigEndian }, first: 0, count };
}

/** One compressed frame. A claim of more than `densest` pixels a byte is refused before room is made for them. */
export function encodedRun(
  bytes: FileBytes,
  { rows, columns }: FrameLayout,
  { offset, length, densest }: Record<'offset' | 'length' | 'densest', number>,
  encoding: Encoding,
): FrameRun {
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
  return { dtype: 'uint8', rows, columns, runs: [{ file: '', source, first: 0, count: 1 }], says };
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
