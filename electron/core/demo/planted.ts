import type { Poni } from '../../model/geometry/poni.ts';
import type { Shape } from '../../model/recipe.ts';

const shape: Shape = [480, 600];

const geometry: Poni = {
  distance: 0.11,
  poni1: 0.0412,
  poni2: 0.0668,
  rot1: 0.031,
  rot2: -0.018,
  rot3: 0,
  wavelength: 0.5e-10,
  pixel1: 200e-6,
  pixel2: 200e-6,
  orientation: 3,
  orientationSource: 'stated',
  detector: null,
  shape,
  sensor: null,
  parallax: false,
  source: 'the simulated demo',
};

/** The truth behind the simulated demo: an integrating detector looking at CeO2 powder. Lengths are in metres. */
export const planted = {
  shape,
  geometry,
  calibrant: 'CeO2',
  cellEdge: 5.411651e-10,
  polarization: 0.95,
  exposure: 0.1,
  /** ADU a photon. */
  gain: 2,
  /** ADU. */
  readNoise: 3,
  darkLevel: 100,
  saturation: 60_000,
  floodPhotons: 4000,
  deadPixels: 25,
  hotPixels: 25,
  frames: { dark: 16, flat: 16, powder: 10 },
};
