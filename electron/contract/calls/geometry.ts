import { z } from 'zod';
import { geometrySchema, inputSchema } from '../recipe.ts';
import { calibrantSchema } from '../recipe/calibrant.ts';
import { ringEvidenceSchema } from '../ring-evidence.ts';
import { frameRequestSchema, guideSchema } from '../view.ts';
import { call, onDevice, texts, type CallGroup } from './call.ts';

export const geometryCalls = {
  relayed: {
    readPoni: call(inputSchema, z.object({ geometry: geometrySchema, warnings: texts })),
    /** One guide for each geometry, all at the same angles: those of the image's strongest rings. */
    traceGuides: call(frameRequestSchema.extend({ geometries: z.array(geometrySchema).min(1) }), z.array(guideSchema)),
    readLineList: call(inputSchema, calibrantSchema),
    /** An untrustworthy result is an answer, which the panel shows with the ways out. */
    calibrate: call(onDevice, z.union([z.object({ geometry: geometrySchema }), z.object({ refusal: z.string() })])),
    /** The calibrant's rings as the recipe's geometry predicts them, and as they are found near there. */
    measureRings: call(frameRequestSchema, ringEvidenceSchema),
  },
  engine: {},
  main: {},
} satisfies CallGroup;
