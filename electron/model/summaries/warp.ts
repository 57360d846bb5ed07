import { z } from 'zod';
import { poniSchema } from '../geometry/poni.ts';
import { noticesSchema } from '../notice.ts';
import { warpKernels } from '../recipe/warp.ts';

export const warpSummarySchema = z.object({
  kernel: z.enum(warpKernels),
  /** What the mapping is made of, in words. */
  mappings: z.array(z.string()),
  gridPitch: z.number(),
  /** Of the grid's interpolated source positions. */
  maxPositionErrorPixels: z.number(),
  pixelsWithoutData: z.number(),
  /** That of the warped images. */
  geometry: poniSchema.nullable(),
  notices: noticesSchema,
});
export type WarpSummary = z.infer<typeof warpSummarySchema>;
