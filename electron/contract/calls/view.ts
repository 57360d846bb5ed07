import { z } from 'zod';
import { frameRequestSchema, pictureSchema, pixelReportSchema, viewRequestSchema } from '../view.ts';
import { call, type CallGroup } from './call.ts';

export const viewCalls = {
  relayed: {
    renderView: call(viewRequestSchema, pictureSchema),
    inspectPixel: call(frameRequestSchema.extend({ row: z.int().min(0), column: z.int().min(0) }), pixelReportSchema),
  },
  engine: {},
  main: {},
} satisfies CallGroup;
