import { lineChannel } from '../../electron/contract/bridge.ts';
import type { Reply } from '../../electron/contract/calls.ts';
import { engineStopped, fromEngineSchema, type OnLine } from '../../electron/contract/engine-messages.ts';

/** The page's own port to the engine. It is opened when it is needed, and again after the engine has stopped. */
export class EngineLine {
  private port?: MessagePort;
  private readonly pending = new Map<number, (reply: Reply) => void>();
  private nextId = 0;

  async call(name: OnLine['name'], input: unknown): Promise<Reply> {
    const id = this.nextId++;
    (this.port ??= this.open()).postMessage({ id, name, input } satisfies OnLine);
    const reply = await new Promise<Reply>((settle) => this.pending.set(id, settle));
    this.pending.delete(id);
    return reply;
  }

  close(): void {
    this.port?.close();
    this.port = undefined;
    for (const settle of this.pending.values()) settle(engineStopped);
  }

  private open(): MessagePort {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      const message = fromEngineSchema.parse(data);
      if (message.kind === 'reply') this.pending.get(message.id)?.(message.reply);
    };
    // A port cannot cross the context bridge, so the preload script takes it from this message.
    window.postMessage(lineChannel, '/', [port2]);
    return port1;
  }
}
