import type { Point } from '../../../model/recipe.ts';
import type { Distortion } from './geometry.ts';
import type { NativeTask } from './task.ts';

/** Whole pixels. */
export interface PixelBox {
  top: number;
  left: number;
  height: number;
  width: number;
}

/** For each position, the index of the first B-spline that is not zero there, and four values. */
export interface Bases {
  first: Int32Array;
  weights: Float64Array;
}

interface Frame {
  rows: number;
  columns: number;
}

/** NaN where invalid. */
export interface GridImage extends Frame {
  values: Float32Array;
  /** Whether its holes are dark dots on a bright ground. */
  isDark: boolean;
}

export interface DistortionFunctions {
  /** The coefficients come column by column, `height` in each. */
  evaluateSurface(request: {
    coefficients: Float64Array;
    height: number;
    rows: Bases;
    columns: Bases;
    into: Float32Array;
  }): void;
  /** Sets the corners of one box from the centres of its own pixels. */
  centresToCorners(request: Frame & { box: PixelBox; centres: Float32Array; into: Float32Array }): void;
  /** The first pixel of the box that is turned over, crushed or not finite. */
  findFold(request: Frame & { box: PixelBox; distortion: Distortion }): Point | undefined;
  /** Rough places of the spots that stand out in the best-lit part of the image. */
  findSpots: NativeTask<GridImage, (Point & { radius: number })[]>;
  /**
   * The hole near each guess, unless it is cut or lost in the noise. Only pixels within `window` of it count.
   * `light` is the relative change of the holes' contrast for each pixel there.
   */
  centreHoles: NativeTask<
    GridImage & { guesses: (Point & { light?: Point })[]; radius: number; window: number },
    ((Point & { contrast: number }) | undefined)[]
  >;
}
