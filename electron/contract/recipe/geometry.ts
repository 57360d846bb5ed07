import { z } from 'zod';
import { enabled, positive, shapeSchema } from './basics.ts';

/** pyFAI's PONI parameters, in metres and radians. Axis 1 is rows. */
export const geometrySchema = z.strictObject({
  distance: positive,
  poni1: z.number(),
  poni2: z.number(),
  rot1: z.number(),
  rot2: z.number(),
  rot3: z.number(),
  wavelength: positive.nullable(),
  pixel1: positive,
  pixel2: positive,
  orientation: z.literal([1, 2, 3, 4]),
  /** Whether the PONI stated the orientation, lacked it, or the user settled it. */
  orientationSource: z.enum(['stated', 'assumed', 'chosen']),
  /** pyFAI's name for the detector. */
  detector: z.string().nullable(),
  shape: shapeSchema.nullable(),
  sensor: z.strictObject({ material: z.string(), thickness: positive.nullable() }).nullable(),
  parallax: z.boolean(),
  /** Where the values came from. The file is not read again. */
  source: z.string(),
});
export type Geometry = z.infer<typeof geometrySchema>;

export const geometryFields = {
  geometry: geometrySchema.nullable().default(null),
  solidAngle: z.strictObject({ enabled, absolute: z.boolean().default(false) }).prefault({}),
  polarization: z
    .strictObject({ enabled, factor: z.number().min(-1).max(1).default(0.99), axisOffset: z.number().default(0) })
    .prefault({}),
};

/** The same geometry for one that was fitted to the image with its rows in reverse order. */
export function withRowsFlipped(geometry: Geometry): Geometry {
  const flipped = { 1: 4, 2: 3, 3: 2, 4: 1 } as const;
  return { ...geometry, orientation: flipped[geometry.orientation], orientationSource: 'chosen' };
}
