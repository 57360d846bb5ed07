import { z } from 'zod';
import { recipeSchema, shapeSchema } from './recipe.ts';

export const runNameSchema = z.string().trim().min(1).max(200);

export const runSummarySchema = z.object({
  id: z.int(),
  name: z.string(),
  createdAt: z.string(),
  series: z.string(),
  detector: z.string().nullable(),
  simulated: z.boolean(),
  device: z.string(),
  appVersion: z.string(),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runInputSchema = z.object({ path: z.string(), size: z.int(), modifiedMs: z.number() });
export type RunInput = z.infer<typeof runInputSchema>;

/** A recipe with what it came to when it was taken, so that it can be exported once its inputs are gone. */
export const snapshotSchema = z.object({
  recipe: recipeSchema,
  series: z.string(),
  detector: z.string().nullable(),
  simulated: z.boolean(),
  shape: shapeSchema,
  /** One byte of MaskLayer bits for each pixel, deflated. */
  packedMask: z.instanceof(Uint8Array),
  /** Pixels of the first frame that hold error values and are not masked. */
  unmaskedErrors: z.int(),
  inputs: z.array(runInputSchema),
});
export type Snapshot = z.infer<typeof snapshotSchema>;
