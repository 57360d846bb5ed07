import { z } from 'zod';
import { noticesSchema } from '../notice.ts';

export const beamPathSummarySchema = z.object({
  /** In keV. */
  energy: z.number().nullable(),
  /** In the recipe's order: the coefficient in 1/m, and the share that passes at normal incidence (null: behind the sensor). */
  objects: z.array(z.object({ mu: z.number().nullable(), transmission: z.number().nullable() })),
  /** The share of the rays that is detected at normal incidence, by which the divisor is normalised. */
  detectedAtNormal: z.number(),
  /** Of the divisor, outside the shadow. */
  lowest: z.number(),
  highest: z.number(),
  shadowed: z.number(),
  notices: noticesSchema,
});
export type BeamPathSummary = z.infer<typeof beamPathSummarySchema>;
