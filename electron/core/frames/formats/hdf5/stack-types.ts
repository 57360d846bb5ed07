import type { FrameLayout } from '../../../base/native/file-types.ts';
import type { StackShape } from '../array-shape.ts';
import type { Stretch } from '../format.ts';

/** One dataset's frames. */
export interface Stack extends FrameLayout, StackShape {
  frames: number;
  stretches: Stretch[];
  files: string[];
  /** The number, counted from 1, that an EIGER data file gives its first frame. */
  firstImageNumber?: number;
  /** 1 for the pixels that a virtual dataset has no source for. */
  unmapped?: Uint8Array;
  /** That of a virtual dataset's first source, where it has another than its own. */
  sourceType?: FrameLayout['dtype'];
}

/** A link whose file is not there. */
export interface AbsentStack {
  absent: string;
}

/** Every `step`-th image of a dataset from `start` on, which is one channel's. */
export interface Picked {
  start: number;
  step: number;
  frames: number;
}
