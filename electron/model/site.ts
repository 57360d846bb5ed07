// What a beamline sets for all of its accounts. A recipe never points here: it takes a copy of what it uses.
import { z } from 'zod';
import { exportSettingsSchema } from './exports.ts';
import { shapeSchema } from './recipe/basics.ts';
import { customDetectorSchema } from './recipe/series.ts';

const siteDetectorSchema = customDetectorSchema.extend({ name: z.string(), shape: shapeSchema });
export type SiteDetector = z.infer<typeof siteDetectorSchema>;

export const siteOfferSchema = z.object({
  /** The usual settings of some formats. The first is the usual format. */
  exports: z.array(exportSettingsSchema),
  detectors: z.array(siteDetectorSchema),
  calibrants: z.array(z.string()),
});
export type SiteOffer = z.infer<typeof siteOfferSchema>;
