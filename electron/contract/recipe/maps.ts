import { z } from 'zod';
import { enabled, inputSchema } from './basics.ts';

const mapSchema = z
  .strictObject({ enabled, file: inputSchema.nullable().default(null), variance: inputSchema.nullable().default(null) })
  .refine((map) => !map.enabled || map.file !== null, 'is switched on but names no file');

/** The detector's response. */
export const mapsFields = {
  dark: mapSchema.prefault({}),
  flat: mapSchema.prefault({}),
  noise: z
    .strictObject({
      model: z.enum(['poisson', 'pyfai']).default('poisson'),
      gain: z.number().nonnegative().default(1),
      readNoise: z.number().nonnegative().default(0),
    })
    .prefault({}),
};
