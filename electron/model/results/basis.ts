// Which parts of a recipe each job reads. Every part is listed, so a new one does not compile until it is placed here.
import type { Reliance } from '../conflicts.ts';
import { byCorrection, keysWithGeometry, keysWithoutGeometry, noiseOf } from '../corrections.ts';
import { hasFreePanels } from '../geometry/detector.ts';
import { wholeFile, type Input } from '../input.ts';
import type { JobName } from '../jobs.ts';
import { newRecipe, type Recipe } from '../recipe.ts';
import type { MapSettings } from '../recipe/maps.ts';
import { maskFilesOf, mayRestOnGeometry, needsGeometry, plainReading, withoutGeometricRules } from '../recipe/mask.ts';

const plain = newRecipe([wholeFile('none')]);

/** Whether the raw values depend on a part, the corrected ones, or only what a job does with those. */
const stages = {
  version: 'raw',
  series: 'raw',
  markers: 'raw',
  dummy: 'raw',
  saturation: 'raw',
  mask: 'corrected',
  values: 'corrected',
  ...byCorrection(keysWithoutGeometry, () => 'corrected' as const),
  geometry: 'corrected',
  distortion: 'corrected',
  ...byCorrection(keysWithGeometry, () => 'corrected' as const),
  noise: 'corrected',
  maps: 'own',
  calibration: 'own',
  warp: 'own',
  integration: 'own',
  keepsBiased: 'own',
  allowed: 'own',
} as const satisfies Record<keyof Recipe, 'raw' | 'corrected' | 'own'>;
export const recipeParts = Object.keys(stages) as (keyof Recipe)[];

function maskInForce({ file, reading, rules, ...others }: Recipe['mask']): Recipe['mask'] {
  const unnamed = rules
    .filter(({ enabled }) => enabled)
    .map((rule) => ({ ...rule, name: undefined, colour: undefined }));
  return { ...others, file, reading: file ? reading : plainReading, rules: unnamed };
}

/** A setting keeps its values while it is switched off, but nothing reads them. */
export function inForce(recipe: Recipe): Recipe {
  const parts = recipeParts.map((part) => {
    const isOff = (recipe[part] as { enabled?: boolean } | null)?.enabled === false;
    return [part, isOff ? plain[part] : recipe[part]];
  });
  const kept = Object.fromEntries(parts) as Recipe;
  // The binning also applies to a spline that the geometry names.
  return {
    ...kept,
    mask: maskInForce(recipe.mask),
    distortion: { ...kept.distortion, binning: recipe.distortion.binning },
  };
}

function upTo(stage: 'raw' | 'corrected', recipe: Recipe): Recipe {
  const parts = recipeParts.filter((part) => stages[part] === 'raw' || stages[part] === stage);
  return { ...plain, ...Object.fromEntries(parts.map((part) => [part, recipe[part]])) };
}

/** The detector's markers and gain as the recipe's own settings, so that they still hold without its geometry. */
export function withDetectorSettings(recipe: Recipe): Recipe {
  const { dummy = null, saturation = null } = recipe.geometry?.detector.markers ?? {};
  const takesDummy = dummy !== null && !recipe.dummy.enabled && recipe.markers === 'auto';
  return {
    ...recipe,
    dummy: takesDummy ? { enabled: true, value: dummy, delta: 0 } : recipe.dummy,
    saturation:
      saturation === null || recipe.saturation.enabled ? recipe.saturation : { enabled: true, value: saturation },
    noise: noiseOf(recipe),
  };
}

/** What does not presume where the pixels lie. */
export function withoutGeometry(recipe: Recipe): Recipe {
  const off = Object.fromEntries(keysWithGeometry.map((key) => [key, { ...recipe[key], enabled: false }]));
  return { ...withDetectorSettings(recipe), geometry: null, mask: withoutGeometricRules(recipe.mask), ...off };
}

/**
 * The images are corrected with the earlier geometry, never with the result, so that a repeat gives the same bits.
 * The corrections that are left out without one move a ring by thousandths of a pixel.
 */
export function beforeCalibration(recipe: Recipe): Recipe {
  const { start, arm, stage } = recipe.calibration;
  // One that does not yet follow the scan serves only for what its detector masks and marks.
  const still = start && { ...start, pose: { ...start.pose, motions: [] } };
  if (arm !== null || stage !== null) return { ...withoutGeometry(recipe), geometry: still };
  return start ? { ...recipe, geometry: start } : withoutGeometry(recipe);
}

export const beforeHoleGrid = (recipe: Recipe): Recipe => ({
  ...withoutGeometry(recipe),
  distortion: plain.distortion,
});

/** The noise model gives only variances, unless a rule judges pixels by them. */
function valuesOnly(recipe: Recipe): Recipe {
  const judges = recipe.mask.rules.some(({ kind, enabled }) => enabled && kind === 'outliers');
  return judges ? recipe : { ...recipe, noise: plain.noise };
}

/** Maps come from series of their own, and take no more of the recipe's than its detector. */
function forMaps(recipe: Recipe, sources: Input[], settings: Partial<MapSettings>): Recipe {
  const series = {
    files: sources.length > 0 ? sources : plain.series.files,
    frames: null,
    detector: recipe.series.detector,
  };
  return {
    ...upTo('raw', withDetectorSettings(recipe)),
    series,
    maps: { ...plain.maps, mask: recipe.maps.mask, flipMaskRows: recipe.maps.flipMaskRows, ...settings },
  };
}

/** The gain tells a count of photons from a cosmic ray. */
const gainOf = (recipe: Recipe): Pick<Recipe, 'noise'> => ({ noise: { ...plain.noise, gain: noiseOf(recipe).gain } });

/** Frames can be corrected beside a geometry that takes no part. */
function pixelByPixel(recipe: Recipe, isWarped = false): Recipe {
  const { geometry, mask } = recipe;
  const { spline, offsets, fittedField, panels = [], markers, gain, masks } = geometry?.detector ?? {};
  const isRead =
    isWarped ||
    (geometry !== null && hasFreePanels(geometry.detector)) ||
    [...keysWithGeometry.map((key) => recipe[key]), ...mask.rules.filter(needsGeometry)].some(
      ({ enabled }) => enabled,
    ) ||
    maskFilesOf(mask).some(mayRestOnGeometry) ||
    [
      spline,
      offsets,
      fittedField,
      markers?.dummy,
      markers?.saturation,
      gain,
      masks,
      ...panels.map((panel) => panel.mask),
    ].some((set) => set != null);
  return { ...upTo('corrected', recipe), geometry: isRead ? geometry : null };
}

const statistics = (recipe: Recipe): Recipe => ({
  ...pixelByPixel(recipe),
  keepsBiased: recipe.keepsBiased,
  maps: { ...plain.maps, statistics: recipe.maps.statistics },
});
const corrected = (recipe: Recipe): Recipe => ({ ...pixelByPixel(recipe, recipe.warp.enabled), warp: recipe.warp });

const readers: Record<JobName, (recipe: Recipe) => Recipe> = {
  transfer(recipe) {
    const { darks, transfer } = recipe.maps;
    return forMaps(recipe, darks.files, { darks, transfer });
  },
  pedestals(recipe) {
    const { pedestals, thresholds } = recipe.maps;
    return {
      ...forMaps(recipe, [...pedestals.g0, ...pedestals.mixed], { pedestals, thresholds }),
      saturation: plain.saturation,
    };
  },
  'dark-current'(recipe) {
    const { darkCurrent } = recipe.maps;
    return { ...forMaps(recipe, darkCurrent.files.slice(0, 1), { darkCurrent }), ...gainOf(recipe) };
  },
  maps(recipe) {
    const { jungfrau, linearity } = recipe;
    const { darks, flats, removeShape, thresholds } = recipe.maps;
    const ofDarks = { ...forMaps(recipe, darks.files, { darks, thresholds }), ...gainOf(recipe), jungfrau };
    return flats.files.length > 0 ? { ...ofDarks, linearity, maps: { ...ofDarks.maps, flats, removeShape } } : ofDarks;
  },
  distortion: (recipe) => valuesOnly(upTo('corrected', beforeHoleGrid(recipe))),
  calibrate: (recipe) => ({
    ...valuesOnly(upTo('corrected', beforeCalibration(recipe))),
    calibration: recipe.calibration,
  }),
  reduce: statistics,
  merge: statistics,
  'beam-path': (recipe) => {
    const { geometry, distortion, beamPath } = recipe;
    return { ...upTo('raw', recipe), geometry, distortion, beamPath };
  },
  correct: corrected,
  warp: corrected,
  integrate: (recipe) => ({
    ...upTo('corrected', recipe),
    integration: recipe.integration,
    keepsBiased: recipe.keepsBiased,
  }),
};

/** The parts of a recipe that a job reads, as a recipe that gives the same result. */
export function basisOf(job: JobName, recipe: Recipe): Recipe {
  const basis = inForce(readers[job](recipe));
  const isScan = basis.calibration.arm !== null || basis.calibration.stage !== null;
  const isPlaced = isScan || (basis.geometry?.pose.motions.length ?? 0) > 0;
  const readsTable = isPlaced || basis.normalize.enabled || ['correct', 'warp', 'integrate'].includes(job);
  return readsTable ? basis : { ...basis, values: plain.values };
}

/** What a job takes from a recipe, and so which of its conflicts stop that job. */
export const relianceOf = (job: JobName, recipe: Recipe, isRaw = false): Record<Reliance, boolean> => ({
  likeness: !['correct', 'warp', 'integrate', 'beam-path'].includes(job),
  values: !isRaw && job !== 'beam-path',
  geometry: !isRaw && (job === 'calibrate' || basisOf(job, recipe).geometry !== null),
});
