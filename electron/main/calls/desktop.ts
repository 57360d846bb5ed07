import { app } from 'electron';
import { writeFile } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import { sessionSchema, type desktopCalls } from '../../contract/calls/desktop.ts';
import { absoluteInput } from '../../core/files/inputs.ts';
import { publish } from '../../core/files/publish.ts';
import { describeSystemError } from '../../core/files/system-errors.ts';
import { fiducialHome } from '../../core/runs/home.ts';
import { KeptFile } from '../kept-file.ts';
import { preferences } from '../preferences.ts';
import type { MainContext, MainHandlers } from './context.ts';

/** The arguments that are neither Chromium's switches nor, in a checkout, the application itself. */
function startupFiles(): string[] {
  const operands = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
  return operands.slice(process.defaultApp ? 1 : 0).filter((path) => resolve(path) !== app.getAppPath());
}

export function desktopHandlers({ dialogs, window }: MainContext): MainHandlers<typeof desktopCalls> {
  const kept = new KeptFile('session.json', sessionSchema.nullable());
  const unopened = startupFiles().map((input) => absoluteInput(input));
  return {
    startUp() {
      const warnings: string[] = [];
      const session = kept.read((file) => warnings.push(`The last work could not be restored. It is kept as ${file}.`));
      // A page that is loaded again after a crash goes on with its work, not with the arguments.
      return { files: unopened.splice(0), session: session ?? null, warnings };
    },

    keepSession(session) {
      if (session) preferences.noteOpened({ name: session.series.name, files: session.recipe.series.files });
      try {
        kept.write(session);
      } catch (error) {
        throw describeSystemError(error, 'cannot-write', fiducialHome(), 'the work cannot be kept there');
      }
      return undefined;
    },

    recentFiles: () => preferences.values.recent,
    chooseFiles: (question) => dialogs.chooseFiles(question),

    async saveFile({ name, bytes }) {
      const extension = extname(name).slice(1);
      const filters = [{ name: extension.toUpperCase(), extensions: [extension] }];
      const path = await dialogs.chooseName('Save', name.replace(/[/\p{Cc}]/gu, '-'), filters);
      if (path === undefined) return null;
      await publish([{ path, write: (temporary) => writeFile(temporary, bytes) }], { overwrite: true });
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
