import { z } from 'zod';
import { geometrySchema } from './recipe/geometry.ts';
import { warpKernels } from './recipe/warp.ts';

export const warpSummarySchema = z.object({
  kernel: z.enum(warpKernels),
  /** What the mapping is made of, in words. */
  mappings: z.array(z.string()),
  gridPitch: z.number(),
  /** Of the grid's interpolated source positions. */
  maxPositionErrorPixels: z.number(),
  pixelsWithoutData: z.number(),
  /** That of the warped images. */
  geometry: geometrySchema.nullable(),
  warnings: z.array(z.string()),
});
export type WarpSummary = z.infer<typeof warpSummarySchema>;
