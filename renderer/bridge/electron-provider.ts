import type { Bridge } from '../../electron/contract/bridge.ts';
import { windowEventSchema } from '../../electron/contract/calls.ts';
import { directCalls, type DirectCalls } from '../../electron/contract/calls/view.ts';
import type { Provider } from './api.ts';
import { EngineLine } from './engine-line.ts';

const isDirect = (name: string): name is keyof DirectCalls => name in directCalls;

/** The preload script's bridge, and beside it the page's own port to the engine. */
export function electronProvider(): Provider {
  const bridge = (window as unknown as { fiducial: Bridge }).fiducial;
  const line = new EngineLine();
  return {
    call: (name, input) => (isDirect(name) ? line.call(name, input) : bridge.calls[name](input)),
    pathOf: (file) => bridge.pathOf(file),
    onEvent(listener) {
      bridge.onEvent((event) => {
        listener(event);
        if (windowEventSchema.parse(event).kind === 'engine-stopped') line.close();
      });
    },
  };
}
