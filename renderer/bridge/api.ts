import { outputOf } from '../../electron/contract/answer.ts';
import type { Bridge } from '../../electron/contract/bridge.ts';
import {
  windowCallNames,
  windowCalls,
  windowEventSchema,
  type Input,
  type Output,
  type WindowCalls,
  type WindowEvent,
} from '../../electron/contract/calls.ts';
import { directCallNames, directCalls, type DirectCalls } from '../../electron/contract/calls/view.ts';
import { EngineLine } from './engine-line.ts';

type Calls = WindowCalls & DirectCalls;
type Api = {
  [Name in keyof Calls]: (
    ...input: undefined extends Input<Calls[Name]> ? [] : [Input<Calls[Name]>]
  ) => Promise<Output<Calls[Name]>>;
};

const bridge = (window as unknown as { fiducial: Bridge }).fiducial;
const line = new EngineLine();

/** The main process's and the engine's calls. Each reply is validated, and a failure is thrown as a FiducialError. */
export const api = Object.fromEntries([
  ...windowCallNames.map((name) => [
    name,
    async (input?: unknown) => outputOf(windowCalls[name], await bridge.calls[name](input)),
  ]),
  ...directCallNames.map((name) => [
    name,
    async (input: unknown) => outputOf(directCalls[name], await line.call(name, input)),
  ]),
]) as Api;

export const pathOf = (file: File): string => bridge.pathOf(file);

export function onEvent(listener: (event: WindowEvent) => void): void {
  bridge.onEvent((event) => {
    listener(windowEventSchema.parse(event));
  });
}

onEvent(({ kind }) => {
  if (kind === 'engine-stopped') line.close();
});
