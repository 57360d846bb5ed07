import { Latest } from '../bridge/latest.svelte.ts';
import { history } from './history.svelte.ts';

/** For a component: asks the store whenever the request, or the store itself, has changed. */
export function watch<Request, Result>(
  call: (request: Request) => Promise<Result>,
  request: () => Request | undefined,
): { readonly result: Result | undefined; readonly problem: string | undefined; readonly isStale: boolean } {
  const latest = new Latest(({ wanted }: { wanted: Request; changes: number }) => call(wanted));
  $effect(() => {
    const wanted = request();
    latest.ask(wanted === undefined ? undefined : { wanted, changes: history.changes });
  });
  return {
    get result() {
      return latest.answer?.result;
    },
    get problem() {
      return latest.failure?.message;
    },
    get isStale() {
      return latest.busy;
    },
  };
}
