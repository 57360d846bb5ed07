// The preload script imports this file, and so it loads nothing at run time.
import type { WindowCalls } from './calls.ts';

const everyCall: Record<keyof WindowCalls, true> = {
  listDevices: true,
  openSeries: true,
  checkRecipe: true,
  readRecipe: true,
  readPoni: true,
  renderView: true,
  inspectPixel: true,
  traceGuides: true,
  startupFiles: true,
  chooseFiles: true,
  openDemo: true,
  saveRun: true,
  listRuns: true,
  openRun: true,
  exportForPyfai: true,
  exportCorrected: true,
  cancelJob: true,
};
export const windowCallNames = Object.keys(everyCall) as (keyof WindowCalls)[];

export const channelOf = (call: keyof WindowCalls): string => `fiducial:${call}`;
export const eventChannel = 'fiducial-event';

/** `window.fiducial`. What comes through it is unknown until the receiver has validated it. */
export interface Bridge {
  calls: Record<keyof WindowCalls, (input: unknown) => Promise<unknown>>;
  onEvent: (listener: (event: unknown) => void) => void;
}
