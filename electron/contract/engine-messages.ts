import { z } from 'zod';
import { engineCalls, progressSchema, replySchema, type EngineCalls, type Reply } from './calls.ts';
import { directCallNames } from './calls/view.ts';

const id = z.int();
const name = z.enum(Object.keys(engineCalls) as (keyof EngineCalls)[]);

export const toEngineSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('call'), id, name, input: z.unknown().optional() }),
  z.object({ kind: z.literal('cancel'), id }),
  /** Comes with the page's port. */
  z.object({ kind: z.literal('line') }),
]);
export type ToEngine = z.infer<typeof toEngineSchema>;

/** All that the page may send on its port. */
export const onLineSchema = z.object({ id, name: z.enum(directCallNames), input: z.unknown() });
export type OnLine = z.infer<typeof onLineSchema>;

export const fromEngineSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('reply'), id, reply: replySchema }),
  z.object({ kind: z.literal('progress'), id, progress: progressSchema }),
]);
export type FromEngine = z.infer<typeof fromEngineSchema>;

export const engineStopped: Reply = {
  failure: { code: 'engine-stopped', message: 'The compute engine stopped during this job.' },
};
