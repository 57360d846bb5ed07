import { ipcMain, type BrowserWindow } from 'electron';
import { rmSync } from 'node:fs';
import { join, parse } from 'node:path';
import { answer } from '../contract/answer.ts';
import { channelOf, eventChannel, windowCallNames } from '../contract/bridge.ts';
import { windowCalls, type Input, type Output, type WindowCalls, type WindowEvent } from '../contract/calls.ts';
import { FiducialError, toFailure } from '../contract/errors.ts';
import { absoluteInput, splitInput } from '../core/files/inputs.ts';
import { partialPath } from '../core/files/publish.ts';
import { changedInputs } from '../core/runs/changed-inputs.ts';
import { fiducialHome } from '../core/runs/home.ts';
import { RunStore } from '../core/runs/store.ts';
import { Dialogs } from './dialogs.ts';
import { EngineHost } from './engine-host.ts';
import { pageUrl } from './security.ts';

type Handlers = {
  [Name in keyof WindowCalls]: (
    input: Input<WindowCalls[Name]>,
  ) => Output<WindowCalls[Name]> | Promise<Output<WindowCalls[Name]>>;
};

export function tell(window: BrowserWindow, event: WindowEvent): void {
  if (!window.isDestroyed()) window.webContents.send(eventChannel, event);
}

function handlersFor(window: BrowserWindow, startupFiles: string[]): Handlers {
  const engine = new EngineHost((exitCode) => {
    tell(window, { kind: 'engine-stopped', exitCode });
  });
  const dialogs = new Dialogs(window);
  const store = new RunStore();
  let longJob: AbortController | undefined;

  return {
    listDevices: (input) => engine.call('listDevices', input),
    openSeries: (input) => engine.call('openSeries', input),
    checkRecipe: (input) => engine.call('checkRecipe', input),
    readRecipe: (input) => engine.call('readRecipe', input),
    readPoni: (input) => engine.call('readPoni', input),
    renderView: (input) => engine.call('renderView', input),
    inspectPixel: (input) => engine.call('inspectPixel', input),
    traceGuides: (input) => engine.call('traceGuides', input),

    startupFiles: () => startupFiles.map((input) => absoluteInput(input)),
    chooseFiles: (purpose) => dialogs.chooseFiles(purpose),
    openDemo: () => engine.call('writeDemo', join(fiducialHome(), 'demo')),
    listRuns: () => store.list(),

    async saveRun({ name, recipe, device }) {
      const snapshot = await engine.call('takeSnapshot', recipe);
      const { devices } = await engine.call('listDevices', undefined);
      return store.save(name, devices.find(({ id }) => id === device)?.name ?? device, snapshot);
    },

    async openRun(id) {
      const { run, snapshot } = await store.find(id);
      return { run, recipe: snapshot.recipe, warnings: changedInputs(snapshot.inputs) };
    },

    async exportForPyfai(recipe) {
      const snapshot = await engine.call('takeSnapshot', recipe);
      const directory = await dialogs.chooseExportFolder();
      if (directory === undefined) return null;
      try {
        return await engine.call('writeExport', { snapshot, directory, overwrite: false });
      } catch (error) {
        const { code, message } = toFailure(error);
        if (code !== 'file-exists') throw error;
        if (!(await dialogs.confirmReplacing(message))) return null;
        return engine.call('writeExport', { snapshot, directory, overwrite: true });
      }
    },

    async exportCorrected(request) {
      const { name } = parse(splitInput(request.recipe.series.files[0] ?? '').file);
      const file = await dialogs.chooseHdf5Name(`${name}-corrected.h5`);
      if (file === undefined) return null;
      if (longJob) throw new FiducialError('bad-option', 'Another export is still running.');
      // An engine that crashes, or ends with the window, cannot clear up after itself.
      const removePartial = (): void => {
        if (engine.pid !== undefined) rmSync(partialPath(file, engine.pid), { force: true });
      };
      window.once('closed', removePartial);
      longJob = new AbortController();
      try {
        return await engine.call(
          'writeCorrected',
          { ...request, file },
          { signal: longJob.signal, onProgress: (progress) => tell(window, { kind: 'progress', ...progress }) },
        );
      } catch (error) {
        if (toFailure(error).code === 'engine-stopped') removePartial();
        throw error;
      } finally {
        longJob = undefined;
        window.off('closed', removePartial);
      }
    },

    cancelJob() {
      longJob?.abort();
      return undefined;
    },
  };
}

/** Answers the window's calls, and those of nothing else. */
export function serveWindow(window: BrowserWindow, startupFiles: string[]): void {
  const handlers = handlersFor(window, startupFiles);
  for (const name of windowCallNames) {
    ipcMain.handle(channelOf(name), ({ senderFrame }, input: unknown) => {
      if (senderFrame !== window.webContents.mainFrame || senderFrame.url !== pageUrl) {
        throw new Error("The call did not come from Fiducial's window.");
      }
      return answer(windowCalls[name], input, handlers[name] as (input: unknown) => unknown);
    });
  }
}
