import { z } from 'zod';
import { pointSchema } from '../recipe.ts';
import { ringSchema } from './fit.ts';

/** A measured point of a ring. Its residual is in pixels, outwards from where the geometry puts the ring. */
const ringPointSchema = pointSchema.extend({
  line: z.int(),
  azimuth: z.number(),
  /** The index of its module, or -1. */
  module: z.int(),
  residual: z.number(),
  isOutlier: z.boolean(),
});
export type MeasuredPoint = z.infer<typeof ringPointSchema>;

export const ringEvidenceSchema = z.object({
  beam: pointSchema.nullable(),
  predicted: z.array(z.object({ line: z.int(), label: z.string(), arcs: z.array(z.array(pointSchema)) })),
  points: z.array(ringPointSchema),
  /** Without the outliers. */
  rings: z.array(ringSchema),
  /** The geometry's modules, or else the detector's. */
  modules: z.array(z.object({ top: z.int(), left: z.int(), height: z.int(), width: z.int() })),
});
export type RingEvidence = z.infer<typeof ringEvidenceSchema>;
