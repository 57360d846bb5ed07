import { utilityProcess, type MessagePortMain, type UtilityProcess } from 'electron';
import { join } from 'node:path';
import { outputOf } from '../contract/answer.ts';
import {
  engineCalls,
  type CallInput,
  type CallOutput,
  type EngineCalls,
  type Progress,
  type Reply,
} from '../contract/calls.ts';
import { engineStopped, fromEngineSchema, type ToEngine } from '../contract/engine-messages.ts';

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface Pending extends CallOptions {
  settle: (reply: Reply) => void;
}

/** Owns the engine's process: starts it when it is needed, and again after it has stopped. */
export class EngineHost {
  /** Of the engine that runs or last ran. */
  pid?: number;
  private child?: UtilityProcess;
  private readonly pending = new Map<number, Pending>();
  private nextId = 0;

  constructor(private readonly onStopped: (exitCode: number) => void) {}

  async call<Name extends keyof EngineCalls>(
    name: Name,
    input: CallInput<EngineCalls[Name]>,
    options: CallOptions = {},
  ): Promise<CallOutput<EngineCalls[Name]>> {
    const child = (this.child ??= this.start());
    const send = (message: ToEngine): void => {
      if (this.child === child) child.postMessage(message);
    };
    const id = this.nextId++;
    const reply = await new Promise<Reply>((settle) => {
      this.pending.set(id, { ...options, settle });
      send({ kind: 'call', id, name, input });
      const cancel = (): void => send({ kind: 'cancel', id });
      if (options.signal?.aborted) cancel();
      else options.signal?.addEventListener('abort', cancel);
    });
    this.pending.delete(id);
    return outputOf(engineCalls[name], reply);
  }

  /** Gives the engine the page's port, on which it answers the direct calls. */
  connect(port: MessagePortMain): void {
    (this.child ??= this.start()).postMessage({ kind: 'line' } satisfies ToEngine, [port]);
  }

  private start(): UtilityProcess {
    const child = utilityProcess.fork(join(import.meta.dirname, 'engine.js'), [], {
      serviceName: 'Fiducial engine',
      stdio: 'pipe',
      // With V8's small first limit, every other edit's new maps would set off a full garbage collection.
      execArgv: ['--js-flags=--initial-old-space-size=128'],
    });
    // The main process's console is what reaches the log file.
    for (const stream of [child.stdout, child.stderr])
      stream?.on('data', (chunk) => console.error(String(chunk).trimEnd()));
    child.on('spawn', () => (this.pid = child.pid));
    child.on('message', (data) => {
      const message = fromEngineSchema.parse(data);
      const waiting = this.pending.get(message.id);
      if (message.kind === 'progress') waiting?.onProgress?.(message.progress);
      else waiting?.settle(message.reply);
    });
    child.on('exit', (exitCode) => {
      this.child = undefined;
      this.onStopped(exitCode);
      for (const { settle } of this.pending.values()) settle(engineStopped);
    });
    return child;
  }
}
