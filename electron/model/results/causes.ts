import { byCorrection, keysWithGeometry, keysWithoutGeometry, type Correction } from '../corrections.ts';
import type { Geometry } from '../geometry/geometry.ts';
import type { Recipe } from '../recipe.ts';
import type { CalibrationSettings } from '../recipe/geometry.ts';
import type { MapSettings } from '../recipe/maps.ts';
import { isSame } from '../same.ts';
import type { Setting } from '../settings.ts';

/** A part of the recipe in words, and where it is set. */
export interface Cause {
  what: string;
  setting: Setting;
}

type Names<Part> = Record<keyof Part, [what: string, setting: Setting]>;

const inWords = ({ name, setting }: Correction): [string, Setting] => [`the ${name}`, setting];

const parts: Names<Omit<Recipe, 'version' | 'calibration' | 'maps' | 'allowed'>> = {
  series: ['the frames', 'frames'],
  markers: ['the rules for invalid values', 'validity'],
  dummy: ['the dummy value', 'validity'],
  saturation: ['the saturation', 'validity'],
  keepsBiased: ['the rule for what saturation biases', 'validity'],
  mask: ['the mask', 'mask'],
  values: ['the table of frame values', 'values'],
  ...byCorrection(keysWithoutGeometry, inWords),
  geometry: ['the geometry', 'geometry'],
  distortion: ['the distortion', 'distortion'],
  ...byCorrection(keysWithGeometry, inWords),
  noise: ['the gain or the noise', 'noise'],
  warp: ['the warp', 'warp'],
  integration: ["the integration's settings", 'integration'],
};

const calibration: Names<CalibrationSettings> = {
  calibrant: ['the calibrant', 'calibrant'],
  wavelength: ['the wavelength', 'wavelength'],
  wavelengthFrom: ['the wavelength', 'wavelength'],
  pixelSize: ['the pixel size', 'pixelSize'],
  orientation: ['the orientation', 'calibration'],
  sensor: ['the sensor', 'sensor'],
  parallax: ['the parallax', 'sensor'],
  roughDistance: ['the rough distance', 'calibration'],
  roughCentre: ['the rough beam centre', 'calibration'],
  start: ['the starting geometry', 'calibration'],
  distrustsStart: ['the starting geometry', 'calibration'],
  refineDistortion: ["the distortion's refinement", 'refineDistortion'],
  acceptDoubts: ['the acceptance of doubts', 'calibration'],
  locks: ['the locks', 'calibration'],
  picks: ['the picks', 'calibration'],
  removed: ['the removed points', 'calibration'],
  excludedLines: ['the choice of rings', 'calibration'],
  others: ['the further images', 'calibration'],
  arm: ["the arm's value", 'scan'],
  stage: ["the stage's value", 'scan'],
  modules: ["the modules' refinement", 'calibration'],
  fixedModule: ['the fixed module', 'calibration'],
};

const maps: Names<MapSettings> = {
  darks: ['the dark frames', 'darks'],
  flats: ['the flood frames', 'flats'],
  mask: ["the maps' own mask", 'mapSettings'],
  flipMaskRows: ["the rows of the maps' own mask", 'mapSettings'],
  removeShape: ["the removal of the light's shape", 'mapSettings'],
  thresholds: ['the defect limits', 'thresholds'],
  statistics: ['the choice of statistics or of their frames', 'mapSettings'],
  darkCurrent: ['the darks of each exposure', 'exposures'],
  transfer: ['the flats of each level', 'mapSettings'],
  pedestals: ['the dark runs', 'mapSettings'],
};

function differing<Part>(names: Names<Part>, a: NoInfer<Part>, b: NoInfer<Part>): Cause[] {
  const keys = (Object.keys(names) as (keyof Part)[]).filter((key) => !isSame(a[key], b[key]));
  return keys.map((key) => ({ what: names[key][0], setting: names[key][1] }));
}

/** Where two recipes differ. Where a geometry came from is no difference. */
export function changesBetween(first: Recipe, second: Recipe): Cause[] {
  const unsourced = (geometry: Geometry | null): Geometry | null => geometry && { ...geometry, source: '' };
  const [a, b] = [first, second].map((recipe): Recipe => ({
    ...recipe,
    geometry: unsourced(recipe.geometry),
    calibration: { ...recipe.calibration, wavelengthFrom: 'user', start: unsourced(recipe.calibration.start) },
  })) as [Recipe, Recipe];
  return [
    ...differing(calibration, a.calibration, b.calibration),
    ...differing(maps, a.maps, b.maps),
    ...differing(parts, a, b),
  ];
}
