/** Up, across, along the beam; in metres. */
export type Vector = [number, number, number];

/** How far each pixel corner lies from its place on the regular grid, in pixels: (rows + 1) × (columns + 1) values. */
export interface Distortion {
  row: Float32Array;
  column: Float32Array;
}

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

export interface GeometryFunctions {
  fillSolidAngle(request: { placement: Placement; factor: number; into: Float32Array }): void;
  fillPolarization(request: { placement: Placement; factor: number; axisOffset: number; into: Float32Array }): void;
  profileRings(request: { placement: Placement; image: Float32Array }): RingProfile;
}
