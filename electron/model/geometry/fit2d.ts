import type { Point, Shape } from '../recipe.ts';
import { reversedAxes } from './detector.ts';
import type { Poni } from './poni.ts';

/** FIT2D's values for the array in file order. They cannot hold rot3. */
export interface Fit2d {
  /** Along the beam, in mm. */
  directDistance: number;
  /** In pixels from the outer corner of the first one. X counts columns. */
  centreX: number;
  centreY: number;
  /** In degrees. */
  tilt: number;
  tiltPlaneRotation: number;
}

type PlanePose = Pick<Poni, 'distance' | 'poni1' | 'poni2' | 'rot1' | 'rot2'>;

/** Where the direct beam meets the detector's plane, along the PONI's axes 1 and 2, in metres. */
export function beamOffsets({ distance, poni1, poni2, rot1, rot2 }: PlanePose): [number, number] {
  return [poni1 + (distance * Math.tan(rot2)) / Math.cos(rot1), poni2 - distance * Math.tan(rot1)];
}

export function beamCentreOf(geometry: Poni, [rows, columns]: Shape): Point {
  const [along1, along2] = beamOffsets(geometry);
  const [row, column] = [along1 / geometry.pixel1, along2 / geometry.pixel2];
  const reversed = reversedAxes(geometry);
  return { row: reversed.rows ? rows - row : row, column: reversed.columns ? columns - column : column };
}

export function fit2dOf(geometry: Poni, shape: Shape): Fit2d {
  const { distance, rot1, rot2 } = geometry;
  const { row, column } = beamCentreOf(geometry, shape);
  const reversed = reversedAxes(geometry);
  const towardsRows = Math.sin(rot2) * (reversed.rows ? -1 : 1);
  const towardsColumns = -Math.cos(rot2) * Math.sin(rot1) * (reversed.columns ? -1 : 1);
  const cosine = Math.cos(rot1) * Math.cos(rot2);
  const sine = Math.hypot(towardsRows, towardsColumns);
  return {
    directDistance: (1000 * distance) / cosine,
    centreX: column,
    centreY: row,
    tilt: (Math.atan2(sine, cosine) * 180) / Math.PI,
    tiltPlaneRotation: sine > 0 ? (Math.atan2(towardsRows, towardsColumns) * 180) / Math.PI : 0,
  };
}

/** Turns the detector about the beam's spot, which keeps its pixel and, unless `along` sets the normal's length, its distance. */
export function withTilts<T extends PlanePose>(pose: T, rot1: number, rot2: number, along?: number): T {
  if (rot1 === pose.rot1 && rot2 === pose.rot2) return pose;
  const [along1, along2] = beamOffsets(pose);
  const distance =
    along ?? (pose.distance * Math.cos(rot1) * Math.cos(rot2)) / (Math.cos(pose.rot1) * Math.cos(pose.rot2));
  const [from1, from2] = beamOffsets({ distance, poni1: 0, poni2: 0, rot1, rot2 });
  return { ...pose, distance, rot1, rot2, poni1: along1 - from1, poni2: along2 - from2 };
}
