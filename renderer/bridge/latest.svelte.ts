import { untrack } from 'svelte';
import { toFailure, type Failure } from '../../electron/model/errors.ts';

/** Answers only the newest of a stream of requests: one is under way at a time, and those in between are dropped. */
export class Latest<Request, Result> {
  /** Cleared by a failure, so that nothing stale passes for current. */
  answer = $state.raw<{ request: Request; result: Result }>();
  failure = $state.raw<Failure>();
  busy = $state(false);
  newest?: Request;

  constructor(private readonly call: (request: Request) => Promise<Result>) {}

  /** Undefined withdraws the request and its answer. */
  ask(request: Request | undefined): void {
    this.newest = request;
    if (request === undefined) this.answer = this.failure = undefined;
    else if (!untrack(() => this.busy)) void this.work();
  }

  private async work(): Promise<void> {
    this.busy = true;
    let request: Request | undefined;
    while (this.newest !== undefined && this.newest !== request) {
      request = this.newest;
      try {
        this.answer = { request, result: await this.call(request) };
        this.failure = undefined;
      } catch (error) {
        this.answer = undefined;
        this.failure = toFailure(error);
      }
    }
    if (this.newest === undefined) this.ask(undefined);
    this.busy = false;
  }
}
