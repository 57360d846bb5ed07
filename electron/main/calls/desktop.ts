import { app } from 'electron';
import { extname, resolve } from 'node:path';
import { savedFormatSchema, type desktopCalls } from '../../contract/calls/desktop.ts';
import { parseInput } from '../../core/base/files/inputs.ts';
import { preferences } from '../preferences.ts';
import { writeChosen, type MainContext, type MainHandlers } from './context.ts';

/** The arguments that are neither Chromium's switches nor, in a checkout, the application itself. */
function startupFiles(): string[] {
  const operands = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
  return operands.slice(process.defaultApp ? 1 : 0).filter((path) => resolve(path) !== app.getAppPath());
}

export function desktopHandlers(context: MainContext): MainHandlers<typeof desktopCalls> {
  const { engine, dialogs, window } = context;
  const unopened = startupFiles().map((input) => parseInput(input));
  return {
    namedFiles: () => unopened.splice(0),
    lastHoleGrid: () => preferences.values.holeGrid ?? null,
    keepHoleGrid: (holeGrid) => void preferences.set({ holeGrid }),
    recentFiles: () => preferences.values.recent,
    chooseFiles: (question) => dialogs.chooseFiles(question),

    async saveFile({ name, bytes }) {
      const format = savedFormatSchema.parse(extname(name).slice(1));
      const filters = [{ name: format.toUpperCase(), extensions: [format] }];
      const path = await dialogs.chooseName('Save', name.replace(/[/\p{Cc}]/gu, '-'), filters);
      if (path === undefined) return null;
      await writeChosen(context, path, (chosen) => engine.call('writeBytes', { ...chosen, format, bytes }));
      return path;
    },

    async capturePage(area) {
      const scaled = (css: number): number => Math.round(css * window.webContents.getZoomFactor());
      const rectangle = {
        x: scaled(area.x),
        y: scaled(area.y),
        width: scaled(area.width),
        height: scaled(area.height),
      };
      return new Uint8Array((await window.webContents.capturePage(rectangle)).toPNG());
    },
  };
}
