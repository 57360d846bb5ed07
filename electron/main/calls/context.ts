import type { BrowserWindow } from 'electron';
import { rmSync } from 'node:fs';
import { eventChannel } from '../../contract/bridge.ts';
import type { WindowEvent } from '../../contract/calls.ts';
import type { CallGroup, Handlers } from '../../contract/calls/call.ts';
import { partialPath } from '../../core/base/files/publish.ts';
import { toFailure } from '../../model/errors.ts';
import type { Dialogs } from '../dialogs.ts';
import type { CallOptions, EngineHost } from '../engine-host.ts';

export interface MainContext {
  window: BrowserWindow;
  engine: EngineHost;
  dialogs: Dialogs;
}

/** A handler's second argument can be passed on to `engine.call`, for progress and cancel. */
export type MainHandlers<Group extends CallGroup> = Handlers<Group['main'], CallOptions>;

export function tell(window: BrowserWindow, event: WindowEvent): void {
  if (!window.isDestroyed()) window.webContents.send(eventChannel, event);
}

/** For a call that makes the engine publish `file`: an engine that crashes, or ends with the window, cannot clear up. */
export async function whileEngineWrites<T>(
  { window, engine }: MainContext,
  file: string,
  write: () => Promise<T>,
): Promise<T> {
  const removePartial = (): void => {
    if (engine.pid !== undefined) rmSync(partialPath(file, engine.pid), { force: true });
  };
  window.once('closed', removePartial);
  try {
    return await write();
  } catch (error) {
    if (toFailure(error).code === 'engine-stopped') removePartial();
    throw error;
  } finally {
    window.off('closed', removePartial);
  }
}
