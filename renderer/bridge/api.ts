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

type Api = {
  [Name in keyof WindowCalls]: (
    ...input: undefined extends Input<WindowCalls[Name]> ? [] : [Input<WindowCalls[Name]>]
  ) => Promise<Output<WindowCalls[Name]>>;
};

const bridge = (window as unknown as { fiducial: Bridge }).fiducial;

/** The main process's calls. Each reply is validated, and a failure is thrown as a FiducialError. */
export const api = Object.fromEntries(
  windowCallNames.map((name) => [
    name,
    async (input?: unknown) => outputOf(windowCalls[name], await bridge.calls[name](input)),
  ]),
) as Api;

export const pathOf = (file: File): string => bridge.pathOf(file);

export function onEvent(listener: (event: WindowEvent) => void): void {
  bridge.onEvent((event) => {
    listener(windowEventSchema.parse(event));
  });
}
