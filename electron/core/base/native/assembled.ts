import type { Vector } from '../../../model/geometry/vector.ts';
import type { Pixels } from './file-types.ts';
import type { Placement } from './geometry.ts';

/** A grid of cells on a plane in the laboratory, onto which the sample projects the pixels. */
export interface Screen {
  rows: number;
  columns: number;
  /** The outer corner of its first cell. */
  corner: Vector;
  rowStep: Vector;
  columnStep: Vector;
  /** Points away from the sample. */
  normal: Vector;
  distance: number;
  /** A ray at the angle α to the normal lands at tan α times the distance from its foot, or else at 2 tan(α / 2) times. */
  projection: 'plane' | 'stereographic';
  /** A ray further from the normal is left out. */
  leastCosine: number;
}

/** In cells from the screen's corner. Where no pixel is on the screen, the least is above the most. */
export type Reach = Record<'leastRow' | 'mostRow' | 'leastColumn' | 'mostColumn', number>;

interface OnScreen {
  screen: Screen;
  placement: Placement;
}

export interface AssembledFunctions {
  /** How far the pixels' corners reach, whatever the screen's size. */
  reachOnScreen(request: OnScreen): Reach;
  /** For each cell, the nearest pixel that holds its centre, or -1. */
  fillShownPixels(request: OnScreen & { into: Int32Array }): void;
  /** Sets to 1 each pixel that a covered cell shows, and each whose centre falls in such a cell. */
  markPixelsUnder(request: OnScreen & { source: Int32Array; covered: Uint8Array; into: Uint8Array }): void;
  /** An empty cell gets NaN. */
  gatherValues(request: { source: Int32Array; values: Float32Array; into: Float32Array }): void;
  /** An empty cell gets the bits of the whole number `empty`. */
  gatherSamples(request: { source: Int32Array; values: Pixels; empty: number; into: Pixels }): void;
}
