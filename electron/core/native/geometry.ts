/** Pixels to add to each pixel corner's place on the regular grid: (rows + 1) × (columns + 1) values, in file order. */
export interface Distortion {
  row: Float32Array;
  column: Float32Array;
}

/** Up, across, along the beam; in metres. The sample is at the origin. */
export type Vector = [number, number, number];

/** A flat rectangle of pixels in the laboratory. */
export interface Panel {
  top: number;
  left: number;
  height: number;
  width: number;
  /** The outer corner of its first pixel. */
  corner: Vector;
  rowStep: Vector;
  columnStep: Vector;
  /** Points away from the sample. */
  normal: Vector;
  /** Along the normal. */
  distance: number;
}

export interface Parallax {
  /** In 1/m. */
  attenuation: number;
  /** May be infinite. */
  thickness: number;
}

/** A detector in the laboratory. geometry/positions.ts says where its pixels lie. */
export interface Placement {
  /** The centre of pixel [0, 0]. This, the steps and the distance describe `plane`. */
  firstPixel: Vector;
  rowStep: Vector;
  columnStep: Vector;
  distance: number;
  rows: number;
  columns: number;
  /** The detector as the PONI alone places it. Pixels in no module lie here. */
  plane: Panel;
  modules: Panel[];
  distortion?: Distortion;
  parallax?: Parallax;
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
  /** Of the pixels' centres, in radians. */
  fillAngles(request: { placement: Placement; twoTheta?: Float32Array; azimuth?: Float32Array }): void;
  /** `into` is [rows, columns, 4, 3]: four Vectors for each pixel, in the order of `cornersAt`. */
  fillCorners(request: { placement: Placement; into: Float32Array }): void;
  profileRings(request: { placement: Placement; image: Float32Array }): RingProfile;
}
