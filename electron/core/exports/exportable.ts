import type { Geometry } from '../../model/geometry/geometry.ts';
import type { Notice } from '../../model/notice.ts';
import type { Recipe, Shape } from '../../model/recipe.ts';
import type { Result } from '../../model/results/result.ts';
import type { Dtype, Header } from '../../model/series.ts';
import type { Validity } from '../base/native/correction.ts';
import type { FramePlan } from '../base/native/file-types.ts';
import type { Distortion } from '../base/native/geometry.ts';
import type { DetectorModel } from '../instrument/catalogue/catalogue.ts';
import type { Spline } from '../instrument/distortion/spline-file.ts';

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
export interface Exportable {
  shape: Shape;
  geometry: Geometry | null;
  /** MaskLayer bits: nonzero is bad. */
  mask?: Uint8Array;
  /** Nonzero where the first frame holds an error value. */
  errors?: Uint8Array;
  /** Masks whose NXmx bits say why a pixel is bad. */
  reasons?: FramePlan[];
  dark?: Float32Array;
  flat?: Float32Array;
  pedestals?: Pedestals;
  distortion?: Distortion;
  /** Where the distortion is that of a spline. */
  spline?: Spline;
  /** Whether a NeXus file is to keep any other distortion, at 48 bytes a pixel. */
  keepsDisplacements?: boolean;
  model?: DetectorModel;
  detector?: string | null;
  header?: Header;
  dtype?: Dtype;
  /** Whether the frames are TIFF files, if that is known. */
  isTiff?: boolean;
  /** The rules that the frames' values follow, where there are frames to tell. */
  validity?: Validity;
  /** Where the frames lie, if in HDF5 files. For each axis before the rows, `leading` has its index, or null for all. */
  frames?: { dataset: string; leading: (number | null)[] };
  recipe?: Recipe;
  /** Those that go with the recipe, as they stand. */
  results?: Result[];
  provenance?: Provenance;
  simulated?: boolean;
  /** The files that were read. */
  inputs?: string[];
  notices?: Notice[];
}
