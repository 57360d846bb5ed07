import { z } from 'zod';
import { inputSchema, type Input } from '../input.ts';
import { enabled, index, positive, shapeSchema } from './basics.ts';

const optionalInput = inputSchema.nullable().default(null);
const inputs = z.array(inputSchema).default([]);

const mapFields = { enabled, file: optionalInput, variance: optionalInput };
const namesFile = (map: { enabled: boolean; file: unknown }): boolean => !map.enabled || map.file !== null;
const lacksFile = 'is switched on but names no file';

export const flatSenses = ['auto', 'divisor', 'factor'] as const;

const flatSchema = z
  .strictObject({
    ...mapFields,
    /** `auto` takes a DECTRIS flatfield as a factor, and any other as a divisor. */
    sense: z.enum(flatSenses).default('auto'),
    /** Taken off a flat of raw counts. */
    dark: optionalInput,
    /** A flood lights larger pixels more, so its flat evens out a distortion's areas, and nothing else must. */
    holdsArea: z.boolean().default(true),
  })
  .refine(namesFile, lacksFile);

/** The settings of a dark or a flat that was just chosen. It inherits nothing from the one before. */
export const newDark = (file: Input | null): { enabled: boolean; file: Input | null; variance: null } => ({
  enabled: file !== null,
  file,
  variance: null,
});
export const newFlat = (file: Input | null): z.infer<typeof flatSchema> => ({
  ...newDark(file),
  sense: 'auto',
  dark: null,
  holdsArea: true,
});
export const newMap = { dark: newDark, flat: newFlat };

/** `auto` is Poisson's where the gain is known, and the scatter where it is not. */
export const errorModels = ['auto', 'poisson', 'pyfai', 'azimuthal'] as const;

/** Frames `start` to `end` - 1. */
export const frameRangeSchema = z.strictObject({ start: index, end: index });
export type FrameRange = z.infer<typeof frameRangeSchema>;
const leftOut = z.array(frameRangeSchema).default([]);

/** A series that maps are derived from. */
export const sourceSchema = z.strictObject({
  files: inputs,
  frames: z.strictObject({ start: index, end: index.nullable() }).nullable().default(null),
  leftOut,
});
export type Source = z.infer<typeof sourceSchema>;

/** Series at several exposures: one for each input, or one series that is cut into levels. */
const levelsFields = {
  files: inputs,
  framesEach: z.int().positive().nullable().default(null),
  /** Seconds, one for each level. Without them the headers' hold. */
  exposures: z.array(z.number().nonnegative()).default([]),
};
export const levelsSchema = z.object(levelsFields);
export type Levels = z.infer<typeof levelsSchema>;

/** In σ, except `dead`, which is a share of the neighbours' response. */
export const thresholdsSchema = z.strictObject({
  hot: positive.default(6),
  weak: positive.default(5),
  noisy: positive.default(5),
  dead: z.number().min(0).max(1).default(0.1),
});
export type Thresholds = z.infer<typeof thresholdsSchema>;

export const derivations = ['maps', 'statistics', 'darkCurrent', 'transfer', 'pedestals'] as const;
export type Derivation = (typeof derivations)[number];

/** How maps are made. None of this changes a corrected frame. */
const mapSettingsSchema = z.strictObject({
  darks: sourceSchema.prefault({}),
  flats: sourceSchema.prefault({}),
  /** Pixels that take no part in the maps. */
  mask: optionalInput,
  /** Null leaves it to the mask file's convention, or else to the frames. */
  flipMaskRows: z.boolean().nullable().default(null),
  /** A `width` of null is a sixteenth of the longer side. */
  removeShape: z.strictObject({ enabled, width: z.number().min(2).nullable().default(null) }).prefault({}),
  thresholds: thresholdsSchema.prefault({}),
  /** Of the recipe's own series. */
  statistics: z
    .strictObject({ leftOut, median: z.boolean().default(false), clip: positive.nullable().default(null) })
    .prefault({}),
  darkCurrent: z.strictObject({ ...levelsFields, at: z.number().nonnegative().nullable().default(null) }).prefault({}),
  transfer: z.strictObject(levelsFields).prefault({}),
  /** A dark run for each gain stage, or runs whose frames tell their stage. */
  pedestals: z.strictObject({ g0: inputs, g1: inputs, g2: inputs, mixed: inputs }).prefault({}),
});
export type MapSettings = z.infer<typeof mapSettingsSchema>;

export const doublePixelModes = ['keep', 'mask', 'share'] as const;

const jungfrauSchema = z
  .strictObject({
    enabled,
    pedestals: inputs,
    gains: inputs,
    /** The user has said that the gain files are in the order of the modules. */
    isGainOrderStated: z.boolean().default(false),
    highGain: z.boolean().default(false),
    /** keV. With it the result is in photons, and without it in keV. */
    photonEnergy: positive.nullable().default(null),
    doublePixels: z.enum(doublePixelModes).default('keep'),
    /** Of written frames. A `grid` of null keeps the modules as they lie in the raw frame. */
    assembly: z
      .strictObject({
        enabled,
        grid: shapeSchema.nullable().default(null),
        gap: z.tuple([index.max(1000), index.max(1000)]).default([36, 8]),
      })
      .prefault({}),
  })
  .refine(
    ({ enabled: isOn, pedestals, gains }) => !isOn || (pedestals.length > 0 && gains.length > 0),
    'is switched on but lacks pedestals or gains',
  );
export type JungfrauSettings = z.infer<typeof jungfrauSchema>;

/** The detector's response. */
export const mapsFields = {
  dark: z.strictObject(mapFields).refine(namesFile, lacksFile).prefault({}),
  flat: flatSchema.prefault({}),
  noise: z
    .strictObject({
      model: z.enum(errorModels).default('auto'),
      /** Null leaves it to what is known of the detector. */
      gain: z.number().nonnegative().nullable().default(null),
      readNoise: z.number().nonnegative().default(0),
    })
    .prefault({}),
  /** After the dark, a signal s becomes s · (1 + c[0]·s + c[1]·s² + c[2]·s³). */
  linearity: z.strictObject({ enabled, coefficients: z.array(z.number()).max(3).default([]) }).prefault({}),
  jungfrau: jungfrauSchema.prefault({}),
  maps: mapSettingsSchema.prefault({}),
};
