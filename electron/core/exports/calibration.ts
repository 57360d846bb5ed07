import type { Geometry, Recipe, Shape } from '../../contract/recipe.ts';
import type { Dtype, Header } from '../../contract/series.ts';
import type { DetectorModel } from '../detectors/catalogue.ts';
import type { Spline } from '../formats/spline.ts';
import type { FramePlan } from '../native/file-types.ts';
import type { Distortion } from '../native/geometry.ts';

export interface Provenance {
  id: string;
  name: string;
  savedAt: string;
  operator: string;
  notes: string;
  inputs: { file: string; size: number; sha256: string | null }[];
}

/** JUNGFRAU's, in ADU: planes G0, G1 and G2, with NaN where there is no value. */
export interface Pedestals {
  values: Float32Array;
  noise?: Float32Array;
  /** Nonzero is bad. */
  mask?: Float32Array;
  /** Whether the first plane is that of the high-gain mode. */
  highGain: boolean;
}

/** What there is to export, in the frames' row order. A PONI and a shape give the least, and a saved run the most. */
export interface Calibration {
  shape: Shape;
  geometry: Geometry | null;
  /** MaskLayer bits: nonzero is bad. */
  mask?: Uint8Array;
  /** Masks whose NXmx bits say why a pixel is bad. */
  reasons?: FramePlan[];
  dark?: Float32Array;
  flat?: Float32Array;
  pedestals?: Pedestals;
  distortion?: Distortion;
  /** Where the distortion is that of a spline. */
  spline?: Spline;
  model?: DetectorModel;
  detector?: string | null;
  header?: Header;
  dtype?: Dtype;
  /** Where the frames lie, if in HDF5 files. */
  frames?: { dataset: string; isStack: boolean };
  recipe?: Recipe;
  provenance?: Provenance;
  unmaskedErrors?: number;
  simulated?: boolean;
  /** The files that were read. */
  inputs?: string[];
  warnings?: string[];
}
