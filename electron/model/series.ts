import { z } from 'zod';
import { dtypeSchema } from './dtype.ts';
import { geometrySchema } from './geometry/geometry.ts';
import { noticesSchema } from './notice.ts';
import { pointSchema } from './recipe/basics.ts';
import { distortionSchema } from './recipe/warp.ts';

export { dtypeSchema, type Dtype } from './dtype.ts';

const text = z.object({ value: z.string(), source: z.string() });
const quantity = z.object({ value: z.number(), unit: z.enum(['m', 's', 'px', 'counts', 'rad']), source: z.string() });
export type Quantity = z.infer<typeof quantity>;

/** What a file says about itself, each value with the place that says it. */
export const headerSchema = z
  .object({
    detector: text,
    detectorType: text,
    serialNumber: text,
    pixelHeight: quantity,
    pixelWidth: quantity,
    wavelength: quantity,
    distance: quantity,
    /** By which an arm has turned the detector about the sample. The beam's row and column hold at 0. */
    armAngle: quantity,
    beamRow: quantity,
    beamColumn: quantity,
    exposure: quantity,
    sensorMaterial: text,
    sensorThickness: quantity,
    saturation: quantity,
    /** The least value that is a measurement. */
    underload: quantity,
    /** Of the unsigned values that the detector gave. */
    bitDepth: z.object({ value: z.int().positive(), source: z.string() }),
    dummy: z.object({ value: z.number(), delta: z.number(), source: z.string() }),
    flatApplied: z.object({ value: z.boolean(), source: z.string() }),
    /** How many panels lie one below the other in the array, each from a file of its own unless `isOneFile`. */
    panels: z.object({
      value: z.int().min(2),
      names: z.array(z.string()),
      isOneFile: z.boolean().optional(),
      /** Of each panel's first pixel on the detector's plane, in pixels, if the files say so. */
      places: z.array(pointSchema).optional(),
      source: z.string(),
    }),
  })
  .partial();
export type Header = z.infer<typeof headerSchema>;

export const seriesSummarySchema = z.object({
  name: z.string(),
  format: z.string(),
  frames: z.int(),
  rows: z.int(),
  columns: z.int(),
  dtype: dtypeSchema,
  missingFrames: z.array(z.int()),
  /** From the header or, failing that, the catalogue. */
  detector: z.string().nullable(),
  /** The catalogue's detector that is in use, and the others that have this shape. */
  model: z.string().nullable(),
  fittingModels: z.array(z.string()),
  /** How many files make up a frame, where each holds one panel. */
  parts: z.int().optional(),
  /** The interleaved samples of a pixel, in frames of bytes. */
  samples: z.int().optional(),
  channels: z.array(z.string()).optional(),
  /** Absent where all channels are read in turn. */
  channel: z.int().optional(),
  /** Whether some frames are missing only because they are empty. */
  hasEmptyFrames: z.boolean().optional(),
  /** False while some files of a long series have not been looked at. */
  isChecked: z.boolean(),
  isBeingWritten: z.boolean(),
  /** Whether its last file was changed a moment ago, so that more may come. */
  isFresh: z.boolean(),
  simulated: z.boolean(),
  header: headerSchema,
  /** Of frames that Fiducial wrote: the corrections that they have had, in words, and where their pixels lie. */
  history: z
    .object({
      applied: z.array(z.string()),
      isWarped: z.boolean(),
      geometry: geometrySchema.nullable(),
      distortion: distortionSchema,
    })
    .optional(),
  notices: noticesSchema,
});
export type SeriesSummary = z.infer<typeof seriesSummarySchema>;

export const layoutGuessSchema = z.object({ name: z.string(), rows: z.int(), columns: z.int(), dtype: dtypeSchema });
export type LayoutGuess = z.infer<typeof layoutGuessSchema>;

/** The rules in force, in words, for each class of invalid pixel. */
export const rulesSchema = z.object({
  masked: z.array(z.string()),
  error: z.array(z.string()),
  saturated: z.array(z.string()),
});
export type Rules = z.infer<typeof rulesSchema>;

/** Of a frame's raw counts. The sum of integers is exact. */
export const frameStatisticsSchema = z.object({
  valid: z.int(),
  masked: z.int(),
  error: z.int(),
  saturated: z.int(),
  min: z.number().nullable(),
  max: z.number().nullable(),
  sum: z.union([z.bigint(), z.number()]),
});
export type FrameStatistics = z.infer<typeof frameStatisticsSchema>;
