import { z } from 'zod';
import { geometrySchema, inputSchema } from '../recipe.ts';
import { frameRequestSchema, guideSchema } from '../view.ts';
import { call, texts, type CallGroup } from './call.ts';

export const geometryCalls = {
  relayed: {
    readPoni: call(inputSchema, z.object({ geometry: geometrySchema, warnings: texts })),
    /** One guide for each geometry, all at the same angles: those of the image's strongest rings. */
    traceGuides: call(frameRequestSchema.extend({ geometries: z.array(geometrySchema).min(1) }), z.array(guideSchema)),
  },
  engine: {},
  main: {},
} satisfies CallGroup;
