import { z } from 'zod';
import { inputSchema } from '../input.ts';
import { enabled, index, shapeSchema } from './basics.ts';

/** A detector that the catalogue lacks: equal modules in a grid, with sizes as rows and columns. */
export const customDetectorSchema = z.strictObject({
  /** One that was copied from a site file has a name, and fits only frames of its shape. */
  name: z.string().optional(),
  shape: shapeSchema.optional(),
  module: shapeSchema,
  gap: z.tuple([index, index]),
  pixelSize: z.number().positive().optional(),
});
export type CustomDetector = z.infer<typeof customDetectorSchema>;

/** The frames, and what decides which of their values are valid. */
export const seriesFields = {
  series: z.strictObject({
    files: z.array(inputSchema).min(1),
    frames: z.strictObject({ start: index, end: index.nullable() }).nullable().default(null),
    /** A name in the catalogue, or 'none'. Without it, the detector is matched by the frames' shape. */
    detector: z.union([z.string(), customDetectorSchema]).optional(),
  }),
  markers: z.enum(['auto', 'none']).default('auto'),
  dummy: z
    .strictObject({ enabled, value: z.number().default(-1), delta: z.number().nonnegative().default(0) })
    .prefault({}),
  /** While this is off, the header's value holds. */
  saturation: z.strictObject({ enabled, value: z.number().default(65534) }).prefault({}),
  /** Gives bins and means a value even where leaving out the saturated samples has biased it. */
  keepsBiased: z.boolean().default(false),
};
