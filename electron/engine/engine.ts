// The utility process in which the native module runs, so that its crash costs one job and no edits.
import { answer } from '../contract/answer.ts';
import { engineCalls } from '../contract/calls.ts';
import { toEngineSchema, type FromEngine, type ToEngine } from '../contract/engine-messages.ts';
import type { JobOptions } from '../core/native/run-job.ts';
import { handlers } from './handlers.ts';

const running = new Map<number, AbortController>();

function send(message: FromEngine): void {
  process.parentPort.postMessage(message);
}

async function serve({ id, name, input }: ToEngine & { kind: 'call' }): Promise<void> {
  const controller = new AbortController();
  running.set(id, controller);
  const job: JobOptions = {
    signal: controller.signal,
    onProgress: (done, total) => {
      send({ kind: 'progress', id, progress: { done, total } });
    },
  };
  const handle = handlers[name] as (input: unknown, job: JobOptions) => unknown;
  const reply = await answer(engineCalls[name], input, (valid) => handle(valid, job));
  running.delete(id);
  send({ kind: 'reply', id, reply });
}

process.parentPort.on('message', ({ data }) => {
  const message = toEngineSchema.parse(data);
  if (message.kind === 'cancel') running.get(message.id)?.abort();
  else void serve(message);
});
