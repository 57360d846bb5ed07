import type { Vector } from '../../../model/geometry/vector.ts';

/** Pixels to add to each pixel corner's place on the regular grid: (rows + 1) × (columns + 1) values, in file order. */
export interface Distortion {
  row: Float32Array;
  column: Float32Array;
}

/** The edges of a panel's rows, or of its columns, in metres: along that axis, and along the third. */
export interface Profile {
  offsets: Float64Array;
  lifts: Float64Array;
}

export interface Profiles {
  rows: Profile;
  columns: Profile;
  /** The columns by which every other row is moved on. */
  stagger: number;
  bend?: { radius: number; along: 'rows' | 'columns' };
}

export interface CornerTable {
  /** [rows, columns, 4, 3], as in pyFAI. All NaN for a pixel that has no place. */
  corners: Float32Array;
  width: number;
  /** Of the box that holds all corners. */
  middle: Vector;
  /** How many pixels have no place. */
  unplaced: number;
}

/** Where the pixels of a panel lie in its own frame. instrument/placement/surfaces.ts reads it. */
export type Surface = Profiles | CornerTable;

/**
 * A rectangle of the array in the laboratory: up, across and along the beam, in metres from the sample. It is a flat,
 * even grid unless it has a surface. The corner, the steps and the normal are then only that surface's frame.
 */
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
  /** The lengths of the two steps. */
  pixelSize: [number, number];
  surface?: Surface;
  /** -1 if the surface's third axis runs against the normal. */
  side?: number;
}

export interface Parallax {
  /** In 1/m. */
  attenuation: number;
  /** May be infinite. */
  thickness: number;
}

/** A detector in the laboratory. instrument/placement/positions.ts says where its pixels lie. */
export interface Placement {
  /** The centre of pixel [0, 0]. This, the steps and the distance describe `plane`. */
  firstPixel: Vector;
  rowStep: Vector;
  columnStep: Vector;
  distance: number;
  rows: number;
  columns: number;
  /** The detector as the PONI alone places it. */
  plane: Panel;
  modules: Panel[];
  /** If so, a pixel in no module has no place, and its angles are NaN. If not, it lies on `plane`. */
  hasFreePanels: boolean;
  distortion?: Distortion;
  parallax?: Parallax;
}

export interface RingProfile {
  firstAngle: number;
  angleStep: number;
  mean: number[];
  explained: number;
  /** What `explained` would be in pure noise. */
  byChance: number;
}

/** Which differences between the pixels' areas count. Without one, those pixels are as large as the detector's. */
export interface Areas {
  /** Those of a distortion or a table of corners. */
  withArea: boolean;
  /** A panel's own pixel size, and its larger rows and columns. */
  withSizes: boolean;
}

export interface GeometryFunctions {
  fillSolidAngle(request: { placement: Placement; factor: number; into: Float32Array } & Areas): void;
  /** Makes all corners NaN of a pixel that has no area, or a corner that is no number. */
  surveyCorners(request: { corners: Float32Array }): Pick<CornerTable, 'middle' | 'unplaced'>;
  /** Sets those pixels to 1 in an image whose rows are `stride` long. */
  markUnplaced(request: { corners: Float32Array; width: number; into: Uint8Array; stride: number }): void;
  /** Whether a table is flat and seamless, with one height for each row and one width for each column. */
  hasProfiles(request: { corners: Float32Array; width: number; tolerance: number }): boolean;
  /** How far a pixel's centre lies from its place in `other` at most, in the shorter sides of its panel's pixels. */
  largestShift(request: { placement: Placement; other: Placement }): number;
  fillPolarization(request: { placement: Placement; factor: number; axisOffset: number; into: Float32Array }): void;
  /** Of the pixels' centres, in radians. */
  fillAngles(request: { placement: Placement; twoTheta?: Float32Array; azimuth?: Float32Array }): void;
  /** `into` is [rows, columns, 4, 3]: four Vectors for each pixel, in the order of `cornersAt`. */
  fillCorners(request: { placement: Placement; into: Float32Array }): void;
  /** `pixelAngle` is the width of a bin, and `samples` the most pixels that are looked at. */
  profileRings(request: {
    placement: Placement;
    image: Float32Array;
    pixelAngle: number;
    samples: number;
    within?: Record<'top' | 'left' | 'height' | 'width', number>;
  }): RingProfile;
}
