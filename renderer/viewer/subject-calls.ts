import type { Subject } from '../../electron/contract/view.ts';
import type { Input } from '../../electron/model/input.ts';

const shortList = 50;
const keys = new WeakMap<Input[], string>();

/** Wraps a call about what is on show, so that a long list of files does not travel with every request. */
export function aboutSubject<Request extends Subject, Result>(
  call: (request: Request) => Promise<Result | null>,
): (request: Request) => Promise<Result> {
  async function ask(request: Request): Promise<Result | null> {
    const { recipe } = request;
    if (!recipe || recipe.series.files.length <= shortList) return call(request);
    const { series } = recipe;
    const key = keys.get(series.files) ?? crypto.randomUUID();
    keys.set(series.files, key);
    const brief = { ...recipe, series: { ...series, files: series.files.slice(0, 1) } };
    const result = await call({ ...request, recipe: brief, fileList: { key, isLeftOut: true } });
    return result ?? call({ ...request, fileList: { key, isLeftOut: false } });
  }
  return async (request) => {
    const result = await ask(request);
    if (result === null) throw new Error('The engine asked for a list of files that it was given.');
    return result;
  };
}
