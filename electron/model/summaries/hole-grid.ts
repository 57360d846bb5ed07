import { z } from 'zod';
import { noticesSchema } from '../notice.ts';
import { pointSchema, positive } from '../recipe/basics.ts';

/** In metres. Either will do; with both, the grid's scale is held and not fitted. */
export const gridScaleSchema = z.object({ holePitch: positive.nullable(), pixelSize: positive.nullable() });
export type GridScale = z.infer<typeof gridScaleSchema>;

/** Lengths are in pixels, but for the pitch and the pixel sizes, which are in metres. */
export const gridMeasurementSchema = z.object({
  /** `shift` leads to the hole's ideal place, and `residual` is what the spline leaves of that. */
  holes: z.array(z.object({ ...pointSchema.shape, shift: pointSchema, residual: pointSchema })),
  /** Holes that lie too far off the smooth field, and were left out. */
  rejected: z.array(pointSchema),
  lattice: z.enum(['square', 'hexagonal']),
  holePitch: z.number(),
  pixel1: z.number(),
  pixel2: z.number(),
  rmsPixels: z.number(),
  largestResidual: z.number(),
  largestShift: z.number(),
  /** The text of the FIT2D spline. */
  spline: z.string(),
  notices: noticesSchema,
});
export type GridMeasurement = z.infer<typeof gridMeasurementSchema>;
