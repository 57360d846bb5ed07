import { outputOf } from '../../electron/contract/answer.ts';
import { windowCalls, windowEventSchema, type WindowCalls, type WindowEvent } from '../../electron/contract/calls.ts';
import type { CallInput, CallOutput } from '../../electron/contract/calls/call.ts';
import { directCalls, type DirectCalls } from '../../electron/contract/calls/view.ts';

export type PageCalls = WindowCalls & DirectCalls;
export type Api = {
  [Name in keyof PageCalls]: (
    ...input: undefined extends CallInput<PageCalls[Name]> ? [] : [CallInput<PageCalls[Name]>]
  ) => Promise<CallOutput<PageCalls[Name]>>;
};

/** All that the page knows of the world outside it. The application gives it Electron, and a test whatever it likes. */
export interface Provider {
  call(name: keyof PageCalls, input: unknown): Promise<unknown>;
  /** Of a file that the user dropped. */
  pathOf(file: File): string;
  onEvent(listener: (event: unknown) => void): void;
}

const pageCalls: PageCalls = { ...windowCalls, ...directCalls };
const listeners = new Set<(event: WindowEvent) => void>();
let provider: Provider | undefined;

export function provide(given: Provider): void {
  provider = given;
  given.onEvent((message) => {
    const event = windowEventSchema.parse(message);
    for (const listener of listeners) listener(event);
  });
}

function provided(): Provider {
  if (!provider) throw new Error('The page was given no provider.');
  return provider;
}

/** The main process's and the engine's calls. Each reply is validated, and a failure is thrown as a FiducialError. */
export const api = Object.fromEntries(
  (Object.keys(pageCalls) as (keyof PageCalls)[]).map((name) => [
    name,
    async (input?: unknown) => outputOf(pageCalls[name], await provided().call(name, input)),
  ]),
) as Api;

export const pathOf = (file: File): string => provided().pathOf(file);

/** Gives the way to stop listening. */
export function onEvent(listener: (event: WindowEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
