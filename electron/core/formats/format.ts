import { FiducialError } from '../../contract/errors.ts';
import type { Header } from '../../contract/series.ts';
import type { FrameLayout, FramePlan, FrameRun } from '../native/file-types.ts';

/** Frames that keep their numbers but have no data. */
export interface MissingRun {
  count: number;
  /** Names the file and the cause. */
  missing: string;
}
export type Run = FrameRun | MissingRun;

/** What a format module finds in one file. */
export interface Images extends FrameLayout {
  runs: Run[];
  header: Header;
  /** NXmx pixel masks, to be combined. */
  ownMasks: FramePlan[];
  simulated: boolean;
  /** Further files that the frames come from. */
  linkedFiles: string[];
  warnings: string[];
}

/** What the file is wanted for, which helps to choose among its datasets. */
export type Role = 'series' | 'dark' | 'flat' | 'mask' | 'variance';

export interface Format {
  name: string;
  /** `bytesAt` gives fewer bytes than asked for at the end of the file. */
  recognises(bytesAt: (offset: number, length: number) => Buffer): boolean;
  open(file: string, options: { role: Role; dataset?: string }): Images;
}

export const limits = { pixelsPerFrame: 2 ** 30, frames: 10_000_000 };

/** Called before anything is allocated on a header's word. */
export function checkLimits(file: string, rows: number, columns: number, frames: number): void {
  const refuse = (cause: string): FiducialError => new FiducialError('unsupported-file', `${file}: ${cause}.`);
  if (rows * columns === 0 || frames === 0) throw refuse('holds no pixels');
  if (rows * columns > limits.pixelsPerFrame) {
    throw refuse(`claims frames of ${rows} × ${columns} pixels, and the limit is ${limits.pixelsPerFrame} pixels`);
  }
  if (frames > limits.frames) throw refuse(`claims ${frames} frames, and the limit is ${limits.frames}`);
}

export function describeLayout({ rows, columns, dtype }: FrameLayout): string {
  return `${rows} × ${columns} ${dtype}`;
}

export function requireSameLayout(what: string, layout: FrameLayout, firstName: string, first: FrameLayout): void {
  if (describeLayout(layout) === describeLayout(first)) return;
  throw new FiducialError(
    'shape-mismatch',
    `${what}: is ${describeLayout(layout)}, but ${firstName} is ${describeLayout(first)}. ` +
      'All frames of a series must have one shape and type.',
  );
}
