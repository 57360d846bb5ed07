import { z } from 'zod';
import { engineCalls, progressSchema, replySchema, type EngineCalls } from './calls.ts';

const id = z.int();
const name = z.enum(Object.keys(engineCalls) as (keyof EngineCalls)[]);

export const toEngineSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('call'), id, name, input: z.unknown().optional() }),
  z.object({ kind: z.literal('cancel'), id }),
]);
export type ToEngine = z.infer<typeof toEngineSchema>;

export const fromEngineSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('reply'), id, reply: replySchema }),
  z.object({ kind: z.literal('progress'), id, progress: progressSchema }),
]);
export type FromEngine = z.infer<typeof fromEngineSchema>;
