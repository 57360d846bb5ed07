// Gives the page a world without Electron.
import { answer } from '../../electron/contract/answer.ts';
import { engineCalls, windowCalls } from '../../electron/contract/calls.ts';
import { handlers } from '../../electron/engine/handlers.ts';
import { provide } from '../../renderer/bridge/api.ts';
import { scratch } from '../support/paths.ts';

/** The engine's own handlers answer in this process. `main` stands in for the main process, or for any other call. */
export function provideEngine(main = {}) {
  process.env.FIDUCIAL_HOME = scratch();
  const calls = { ...engineCalls, ...windowCalls };
  provide({
    async call(name, input) {
      const handle = main[name] ?? handlers[name];
      // As between processes, nothing is shared.
      return structuredClone(await answer(calls[name], structuredClone(input), (valid) => handle(valid, {})));
    },
    pathOf: ({ name }) => name,
    onEvent: () => undefined,
  });
}
