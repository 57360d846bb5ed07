import type { Failure } from '../../electron/model/errors.ts';
import { inputsIn } from '../../electron/model/map-inputs.ts';
import type { Setting } from '../../electron/model/settings.ts';
import { workspace, type Step } from './workspace.svelte.ts';

interface Place {
  step: Step;
  section: string;
  /** The label of its field. Without one, the section's first control is meant. */
  field?: string;
}

const at = (step: Step, section: string, field?: string): Place => ({ step, section, field });
const maps = (field?: string): Place => at('Maps', 'Dark, flat and defects', field);
const calibration = (field?: string): Place => at('Geometry', 'Calibration', field);

/** Where each setting is in the window. Null is one that lies in the dialog that speaks of it, or that only scripts have. */
const places: Record<Setting, Place | null> = {
  resume: null,
  frames: at('Series', 'Frames for jobs and exports'),
  component: at('Series', 'Component'),
  channel: at('Series', 'Channel'),
  panelFiles: at('Series', 'Panels'),
  detector: at('Series', 'Detector'),
  validity: at('Correct', 'Invalid values'),
  darks: maps('Choose the darks'),
  flats: maps('Choose the flats'),
  leftOutDarks: maps('Choose the darks'),
  leftOutFlats: maps('Choose the flats'),
  exposures: at('Maps', 'Dark current'),
  thresholds: maps(),
  mapSettings: maps(),
  mask: at('Mask', 'Layers'),
  dark: at('Correct', 'Dark'),
  flat: at('Correct', 'Flat field'),
  flatDark: at('Correct', 'Flat field'),
  flatSense: at('Correct', 'Flat field'),
  doublePixels: at('Correct', 'JUNGFRAU'),
  gainOrder: at('Correct', 'JUNGFRAU'),
  noise: at('Correct', 'Variance'),
  linearity: at('Correct', 'Linearity'),
  pedestals: at('Correct', 'JUNGFRAU'),
  solidAngle: at('Correct', 'Solid angle'),
  polarization: at('Correct', 'Polarization'),
  beamPath: at('Correct', 'Beam path'),
  distortion: at('Correct', 'Distortion'),
  binning: at('Correct', 'Distortion'),
  gridScale: at('Correct', 'Distortion'),
  warp: at('Correct', 'Warp'),
  keepFlux: at('Correct', 'Warp'),
  integration: at('Patterns', 'Integration'),
  sectors: at('Patterns', 'Integration'),
  incidence: at('Patterns', 'Integration', 'Incidence'),
  sampleOrientation: at('Patterns', 'Integration', 'Sample orientation'),
  values: at('Patterns', 'Frame values'),
  normalize: at('Patterns', 'Normalise'),
  background: at('Patterns', 'Background'),
  backgroundValues: at('Patterns', 'Background'),
  absoluteScale: at('Patterns', 'Absolute scale'),
  geometry: at('Geometry', 'PONI file'),
  flipPoniRows: at('Geometry', 'PONI file'),
  calibration: calibration(),
  calibrant: calibration(),
  wavelength: calibration('Wavelength'),
  pixelSize: calibration('Pixel size'),
  sensor: at('Geometry', 'Parallax'),
  lockedDistance: at('Geometry', 'Rough values', 'Rough distance'),
  roughDistance: at('Geometry', 'Rough values', 'Rough distance'),
  refineDistortion: calibration('Fit a distortion too'),
  position: at('Geometry', 'Arm and stage'),
  scan: at('Geometry', 'Arm and stage'),
  modules: at('Geometry', 'Modules'),
  picks: at('Geometry', 'Rings'),
  maskRows: at('Mask', 'Layers'),
  overwrite: null,
  ...{ anyPyfai: null, mirror: null, flipRows: null, partial: null, warpedPoni: null, int32: null },
};

export const placeOf = (setting: Setting | undefined): Place | null => (setting ? places[setting] : null);

/** Where the files of each part of a recipe are chosen. */
const choosers: Partial<Record<string, Setting>> = {
  ...{ dark: 'dark', flat: 'flat', mask: 'mask', jungfrau: 'pedestals', distortion: 'distortion' },
  ...{ values: 'values', background: 'background', geometry: 'geometry' },
};

/** The setting that a failure names, or else the one that holds the file that it is about. */
export function settingAtFault({ setting, message }: Pick<Failure, 'setting' | 'message'>): Setting | undefined {
  const inputs = !setting && workspace.work ? inputsIn(workspace.work.recipe) : [];
  const [part = ''] = inputs.find(({ input }) => message.startsWith(`${input.file}:`))?.path ?? [];
  return setting ?? choosers[part];
}

/** The place that the user has asked to see, until its section has shown it. */
export const sought = $state<{ place?: Place }>({});

export function goTo(place: Place): void {
  workspace.step = place.step;
  sought.place = place;
}
