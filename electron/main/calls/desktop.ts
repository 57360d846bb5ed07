import { app } from 'electron';
import { resolve } from 'node:path';
import { absoluteInput } from '../../core/files/inputs.ts';
import type { desktopCalls } from '../../contract/calls/desktop.ts';
import type { MainContext, MainHandlers } from './context.ts';

/** The arguments that are neither Chromium's switches nor, in a checkout, the application itself. */
function startupFiles(): string[] {
  const operands = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
  return operands.slice(process.defaultApp ? 1 : 0).filter((path) => resolve(path) !== app.getAppPath());
}

export function desktopHandlers({ dialogs }: MainContext): MainHandlers<typeof desktopCalls> {
  return {
    startupFiles: () => startupFiles().map((input) => absoluteInput(input)),
    chooseFiles: (purpose) => dialogs.chooseFiles(purpose),
  };
}
