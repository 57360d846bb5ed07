import { ipcMain, type BrowserWindow, type WebFrameMain } from 'electron';
import { answer } from '../contract/answer.ts';
import { channelOf, lineChannel } from '../contract/bridge.ts';
import { relayedCalls, windowCallNames, windowCalls, type WindowCalls } from '../contract/calls.ts';
import type { Handlers } from '../contract/calls/call.ts';
import { tell, type MainContext } from './calls/context.ts';
import { desktopHandlers } from './calls/desktop.ts';
import { exportsHandlers } from './calls/exports.ts';
import { integrationHandlers } from './calls/integration.ts';
import { keptWorkHandlers } from './calls/kept-work.ts';
import { longJobsHandlers } from './calls/long-jobs.ts';
import { mapsHandlers } from './calls/maps.ts';
import { runsHandlers } from './calls/runs.ts';
import { seriesHandlers } from './calls/series.ts';
import { Dialogs } from './dialogs.ts';
import { EngineHost, type CallOptions } from './engine-host.ts';
import { OpenedFiles } from './opened-files.ts';
import { pageUrl } from './security.ts';

type RelayedName = keyof typeof relayedCalls;

function handlersFor(context: MainContext): Omit<Handlers<WindowCalls, CallOptions>, 'cancelJob'> {
  const relay = (name: RelayedName) => (input: never, control: CallOptions) => {
    context.opened.noteCall(name, input);
    return context.engine.call(name, input, control);
  };
  const relayed = (Object.keys(relayedCalls) as RelayedName[]).map((name) => [name, relay(name)]);
  return {
    ...(Object.fromEntries(relayed) as Handlers<typeof relayedCalls, CallOptions>),
    ...desktopHandlers(context),
    ...exportsHandlers(context),
    ...integrationHandlers(context),
    ...keptWorkHandlers(context),
    ...longJobsHandlers(context),
    ...mapsHandlers(context),
    ...runsHandlers(context),
    ...seriesHandlers(context),
  };
}

/** Answers the window's calls, and those of nothing else. Any call can report progress and be cancelled. */
export function serveWindow(window: BrowserWindow): void {
  const engine = new EngineHost((exitCode) => {
    tell(window, { kind: 'engine-stopped', exitCode });
  });
  const running = new Map<AbortController, string>();
  const handlers: Handlers<WindowCalls, CallOptions> = {
    ...handlersFor({ window, engine, dialogs: new Dialogs(window), opened: new OpenedFiles() }),
    cancelJob(name) {
      for (const [controller, call] of running) if (call === name) controller.abort();
      return undefined;
    },
  };

  const isOurPage = (frame: WebFrameMain | null): boolean =>
    frame === window.webContents.mainFrame && frame.url === pageUrl;

  ipcMain.on(lineChannel, ({ senderFrame, ports: [port] }) => {
    if (port && isOurPage(senderFrame)) engine.connect(port);
  });
  for (const name of windowCallNames) {
    ipcMain.handle(channelOf(name), async ({ senderFrame }, input: unknown) => {
      if (!isOurPage(senderFrame)) {
        throw new Error("The call did not come from Fiducial's window.");
      }
      const controller = new AbortController();
      const control: CallOptions = {
        signal: controller.signal,
        onProgress: (progress) => tell(window, { kind: 'progress', call: name, ...progress }),
      };
      const handle = handlers[name] as (input: unknown, control: CallOptions) => unknown;
      running.set(controller, name);
      const reply = await answer(windowCalls[name], input, (valid) => handle(valid, control));
      running.delete(controller);
      return reply;
    });
  }
}
