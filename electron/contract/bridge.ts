// The preload script imports this file, and so it loads nothing at run time.
import type { WindowCalls } from './calls.ts';

/** The switch with which the main process tells the preload script the calls' names. */
export const callsSwitch = '--fiducial-calls=';

export const channelOf = (call: string): string => `fiducial:${call}`;
export const eventChannel = 'fiducial-event';
/** Carries a port from the page to the engine, for the direct calls. */
export const lineChannel = 'fiducial-line';

/** `window.fiducial`. What comes through it is unknown until the receiver has validated it. */
export interface Bridge {
  calls: Record<keyof WindowCalls, (input: unknown) => Promise<unknown>>;
  /** Of a file that the user dropped. */
  pathOf: (file: File) => string;
  onEvent: (listener: (event: unknown) => void) => void;
}
