import { z } from 'zod';
import { enabled, index, inputSchema } from './basics.ts';

/** The frames, and what decides which of their values are valid. */
export const seriesFields = {
  series: z.strictObject({
    files: z.array(inputSchema).min(1),
    frames: z.strictObject({ start: index, end: index.nullable() }).nullable().default(null),
  }),
  markers: z.enum(['auto', 'none']).default('auto'),
  dummy: z
    .strictObject({ enabled, value: z.number().default(-1), delta: z.number().nonnegative().default(0) })
    .prefault({}),
  /** While this is off, the header's value holds. */
  saturation: z.strictObject({ enabled, value: z.number().default(65534) }).prefault({}),
};
