import { shortNameOf, type FrameValue } from '../../../model/frame-values.ts';
import { Memo } from '../../base/memo.ts';
import { readsSomeFiles, valuesNamed } from '../../frames/values/frame-values.ts';
import type { Builder, BuilderInput, Built } from './builder.ts';

/** Beyond this, a scale's square no longer fits the floats of a variance. */
const widestScale = 1e15;

function faultOf({ name, values }: FrameValue, frame: number): string | undefined {
  const value = values[frame] ?? NaN;
  if (value > 0 && value < Infinity) return undefined;
  return `its ${shortNameOf(name)} is ${Number.isNaN(value) ? 'absent or not a number' : value}`;
}

export class NormalizeBuilder implements Builder<'normalize'> {
  private readonly built = new Memo<Built<'normalize'>>();

  async build({ recipe, opened: { series }, table, scaled }: BuilderInput): Promise<Built<'normalize'> | undefined> {
    const { by } = recipe.normalize;
    if (by.length === 0) return undefined;
    // A writer may add a frame's values after its pixels.
    const growth = series.isBeingWritten ? Symbol() : series.frames;
    const only = readsSomeFiles({ series, only: scaled }) ? scaled : undefined;
    const [start, end] = [only?.start ?? 0, only?.end ?? Infinity];
    return this.built.get([series, growth, table, by.join('\n'), start, end], () => {
      const values = valuesNamed({ series, inputs: recipe.series.files, table, only }, by);
      const leftOut = new Map<number, string>();
      const scales = Float64Array.from({ length: series.frames }, (_, frame) => {
        if (frame < start || frame >= end) return NaN;
        const product = values.reduce((all, each) => all * (each.values[frame] ?? NaN), 1);
        const fault = values.map((each) => faultOf(each, frame)).find(Boolean);
        if (!fault && product > 1 / widestScale && product < widestScale) return 1 / product;
        leftOut.set(frame, fault ?? `its normalisation of ${product} is beyond what can be computed`);
        return NaN;
      });
      const note = `By ${values.map(({ name }) => name).join(' × ')}`;
      return { effect: { scales }, note, extras: { leftOut, normalizedBy: values } };
    });
  }
}
