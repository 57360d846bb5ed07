// The utility process in which the native module runs, so that its crash costs one job and no edits.
import { answer } from '../contract/answer.ts';
import { engineCalls, type EngineCalls, type Reply } from '../contract/calls.ts';
import { onLineSchema, toEngineSchema, type FromEngine, type ToEngine } from '../contract/engine-messages.ts';
import type { Control } from '../core/base/native/run-native.ts';
import { handlers } from './handlers.ts';

const running = new Map<number, AbortController>();

function send(message: FromEngine): void {
  process.parentPort.postMessage(message);
}

function replyTo(name: keyof EngineCalls, input: unknown, control: Control = {}): Promise<Reply> {
  const handle = handlers[name] as (input: unknown, control: Control) => unknown;
  return answer(engineCalls[name], input, (valid) => handle(valid, control));
}

async function serve({ id, name, input }: ToEngine & { kind: 'call' }): Promise<void> {
  const controller = new AbortController();
  running.set(id, controller);
  const control: Control = {
    signal: controller.signal,
    onProgress: (done, total) => {
      send({ kind: 'progress', id, progress: { done, total } });
    },
  };
  const reply = await replyTo(name, input, control);
  running.delete(id);
  send({ kind: 'reply', id, reply });
}

/** The page is not trusted as the main process is: anything but a direct call is refused, and never ends the engine. */
function serveLine(port: Electron.MessagePortMain): void {
  port.on('message', ({ data }) => {
    const { data: message } = onLineSchema.safeParse(data);
    if (!message) return port.close();
    void replyTo(message.name, message.input).then((reply) => {
      port.postMessage({ kind: 'reply', id: message.id, reply } satisfies FromEngine);
    });
  });
  port.start();
}

process.parentPort.on('message', ({ data, ports }) => {
  const message = toEngineSchema.parse(data);
  if (message.kind === 'line') ports.forEach(serveLine);
  else if (message.kind === 'cancel') running.get(message.id)?.abort();
  else void serve(message);
});
