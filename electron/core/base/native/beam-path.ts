import type { CorrectionInput } from './correction.ts';
import type { Vector } from '../../../model/geometry/vector.ts';
import type { Placement } from './geometry.ts';
import type { NativeTask } from './task.ts';

/** An object as native/kernels/beam_path.h has it. */
export interface RayObject {
  kind: 'slab' | 'gasAtSample' | 'beamstop' | 'sensor';
  isBehindSensor?: boolean;
  /** Without one, it lies parallel to the panel of each pixel. */
  normal?: Vector;
  distance: number;
  thickness: number;
  mu: number;
  stop?: { centre: [number, number]; radius: number; armAzimuth: number; armWidth: number };
}

export interface BeamPathImages {
  /** The share of the rays that is detected, over that at normal incidence. NaN in the shadow, and for a pixel with no place. */
  transmission: Float32Array;
  /** 1 where nothing is detected. */
  shadow: Uint8Array;
  /** The share that passes everything, the sensor included. */
  transmitted?: Float32Array;
}

interface BeamPathRequest extends Pick<CorrectionInput, 'devices'> {
  placement: Placement;
  /** Front to back. */
  objects: RayObject[];
  detectedAtNormal: number;
  into: BeamPathImages;
}

export interface BeamPathFunctions {
  /** `lowest` and `highest` are those of the transmission outside the shadow. */
  castBeamPath: NativeTask<BeamPathRequest, { shadowed: number; lowest: number; highest: number }>;
}
