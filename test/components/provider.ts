// Gives the page a world without Electron.
import './own-home.ts';
import { EventEmitter } from 'node:events';
import { answer, outputOf } from '../../electron/contract/answer.ts';
import { engineCalls, windowCalls } from '../../electron/contract/calls.ts';
import { handlers } from '../../electron/engine/handlers.ts';
import { exportsHandlers } from '../../electron/main/calls/exports.ts';
import { keptWorkHandlers } from '../../electron/main/calls/kept-work.ts';
import { longJobsHandlers } from '../../electron/main/calls/long-jobs.ts';
import { runsHandlers } from '../../electron/main/calls/runs.ts';
import { OpenedFiles } from '../../electron/main/opened-files.ts';
import { provide } from '../../renderer/bridge/api.ts';

/** What the user answers in the system's dialogs, and the questions about replacing files that they were asked. */
export const dialogs = { paths: [] as string[], replaces: false, questions: [] as string[] };

function mainHandlers() {
  const first = async () => dialogs.paths[0];
  const context = {
    window: new EventEmitter(),
    opened: new OpenedFiles(),
    engine: {
      call: async (name, input) =>
        outputOf(engineCalls[name], await answer(engineCalls[name], input, (valid) => handlers[name](valid, {}))),
    },
    dialogs: {
      ...{ chooseName: first, chooseExportFolder: first, chooseFiles: async () => dialogs.paths },
      confirmReplacing: async (question) => (dialogs.questions.push(question), dialogs.replaces),
    },
  };
  return {
    ...{ ...exportsHandlers(context), ...keptWorkHandlers(context), ...runsHandlers(context) },
    ...longJobsHandlers(context),
    ...{ chooseFiles: context.dialogs.chooseFiles, lastHoleGrid: () => null, keepHoleGrid: () => undefined },
  };
}

/** The handlers of the engine and of the main process answer in this process. `standIns` take the place of any of them. */
export function provideEngine(standIns = {}) {
  const calls = { ...engineCalls, ...windowCalls };
  const all = { ...handlers, ...mainHandlers(), ...standIns };
  provide({
    // As between processes, nothing is shared.
    call: async (name, input) =>
      structuredClone(await answer(calls[name], structuredClone(input), (valid) => all[name](valid, {}))),
    pathOf: ({ name }) => name,
    onEvent: () => undefined,
  });
}
