import { z } from 'zod';
import { defectCountsSchema } from '../mask/defects.ts';
import { noticesSchema } from '../notice.ts';
import { derivations, frameRangeSchema } from '../recipe/maps.ts';

const numbers = z.array(z.number());

/** A value with its standard uncertainty. */
export const estimateSchema = z.object({ value: z.number(), sigma: z.number() });
export type Estimate = z.infer<typeof estimateSchema>;

/** Over the pixels that have a value. `spread` is the robust σ. */
export const mapFiguresSchema = z.object({
  pixels: z.int(),
  median: z.number().nullable(),
  spread: z.number().nullable(),
  mean: z.number().nullable(),
  min: z.number().nullable(),
  max: z.number().nullable(),
});
export type MapFigures = z.infer<typeof mapFiguresSchema>;

/** The outermost bins also hold what lies beyond them. */
export const binsSchema = z.object({ edges: numbers, counts: numbers });
export type Bins = z.infer<typeof binsSchema>;

export const transferSchema = z.object({
  /** ADU a photon or electron, at small signals. */
  gain: estimateSchema,
  /** ADU. */
  readNoise: estimateSchema,
  /** ADU above the dark; null if no level reaches it. */
  fullWell: estimateSchema.nullable(),
  /** The correction's relative size at the top of the fitted range. */
  nonLinearity: estimateSchema,
  linearityFrom: z.enum(['exposures', 'variance']),
  /** For the recipe's `linearity`; none if the response is linear within its uncertainty. */
  coefficients: numbers,
  levels: z.array(
    z.object({
      exposure: z.number().nullable(),
      signal: z.number(),
      variance: estimateSchema,
      /** What the fit expects of the variance. */
      fitted: z.number(),
      /** Relative to a straight line, by the exposures. */
      departure: z.number().nullable(),
      isUsed: z.boolean(),
    }),
  ),
});
export type Transfer = z.infer<typeof transferSchema>;

/** What a job that makes maps reports, and keeps in its file. */
export const mapsReportSchema = z.object({
  kind: z.enum(derivations),
  rows: z.int(),
  columns: z.int(),
  /** How many were used of each series. */
  framesUsed: z.record(z.string(), z.int()),
  /** By the name of the dataset, or `name/plane`. */
  maps: z.record(z.string(), mapFiguresSchema.extend({ unit: z.string() })),
  defects: defectCountsSchema.optional(),
  doublePixels: z.object({ rows: numbers, columns: numbers }).optional(),
  isCounting: z.boolean().optional(),
  transfer: transferSchema.optional(),
  /** JUNGFRAU samples that were left out of each stage's pedestal. */
  wrongGain: z.record(z.string(), z.number()).optional(),
  notices: noticesSchema,
});
export type MapsReport = z.infer<typeof mapsReportSchema>;

/** The mean raw count of each frame that has data, and the frames that are unlike the others. */
export const intensitiesSchema = z.object({
  frames: numbers,
  means: z.array(z.number().nullable()),
  outliers: z.array(frameRangeSchema),
});
export type Intensities = z.infer<typeof intensitiesSchema>;
