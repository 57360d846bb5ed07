import { z } from 'zod';
import { deviceListSchema } from '../model/devices.ts';
import { failureSchema } from '../model/errors.ts';
import { assembledCalls } from './calls/assembled.ts';
import { call, nothing } from './calls/call.ts';
import { desktopCalls, desktopEvents } from './calls/desktop.ts';
import { exportsCalls } from './calls/exports.ts';
import { geometryCalls } from './calls/geometry.ts';
import { integrationCalls } from './calls/integration.ts';
import { keptWorkCalls } from './calls/kept-work.ts';
import { longJobsCalls } from './calls/long-jobs.ts';
import { mapsCalls } from './calls/maps.ts';
import { runsCalls } from './calls/runs.ts';
import { seriesCalls } from './calls/series.ts';
import { siteCalls } from './calls/site.ts';
import { viewCalls } from './calls/view.ts';
import { warpCalls } from './calls/warp.ts';

export type { Call, CallInput, CallOutput } from './calls/call.ts';

export const relayedCalls = {
  listDevices: call(nothing, deviceListSchema),
  ...assembledCalls.relayed,
  ...desktopCalls.relayed,
  ...exportsCalls.relayed,
  ...geometryCalls.relayed,
  ...integrationCalls.relayed,
  ...longJobsCalls.relayed,
  ...mapsCalls.relayed,
  ...runsCalls.relayed,
  ...seriesCalls.relayed,
  ...siteCalls.relayed,
  ...viewCalls.relayed,
  ...warpCalls.relayed,
};

/** What the main process asks of the engine. */
export const engineCalls = {
  ...relayedCalls,
  ...desktopCalls.engine,
  ...exportsCalls.engine,
  ...geometryCalls.engine,
  ...integrationCalls.engine,
  ...longJobsCalls.engine,
  ...mapsCalls.engine,
  ...runsCalls.engine,
  ...seriesCalls.engine,
  ...viewCalls.engine,
  ...warpCalls.engine,
};
export type EngineCalls = typeof engineCalls;

/** What the window may ask. */
export const windowCalls = {
  ...relayedCalls,
  /** Cancels the calls of that name that are under way. */
  cancelJob: call(z.string(), nothing),
  ...desktopCalls.main,
  ...exportsCalls.main,
  ...geometryCalls.main,
  ...integrationCalls.main,
  ...keptWorkCalls.main,
  ...longJobsCalls.main,
  ...mapsCalls.main,
  ...runsCalls.main,
  ...seriesCalls.main,
  ...viewCalls.main,
  ...warpCalls.main,
};
export type WindowCalls = typeof windowCalls;
export const windowCallNames = Object.keys(windowCalls) as (keyof WindowCalls)[];

export const replySchema = z.union([z.object({ failure: failureSchema }), z.object({ value: z.unknown().optional() })]);
export type Reply = z.infer<typeof replySchema>;

export const progressSchema = z.object({ done: z.int(), total: z.int() });
export type Progress = z.infer<typeof progressSchema>;

/** What the main process tells the window unasked. */
export const windowEventSchema = z.discriminatedUnion('kind', [
  ...desktopEvents,
  progressSchema.extend({ kind: z.literal('progress'), call: z.string() }),
  z.object({ kind: z.literal('engine-stopped'), exitCode: z.int() }),
]);
export type WindowEvent = z.infer<typeof windowEventSchema>;
