import type { Builder, BuilderInput, Built } from './builder.ts';
import { flatAppliedNotices, sharedTwiceNotices } from './map-notices.ts';
import { MeasuredMap } from './measured-map.ts';

export class FlatBuilder implements Builder<'flat'> {
  private readonly map = new MeasuredMap('flat');

  async build(input: BuilderInput): Promise<Built<'flat'> | undefined> {
    const flat = await this.map.read(input);
    if (!flat) return undefined;
    const { values, variance, note, files, notices } = flat;
    const doubts = [
      ...flatAppliedNotices(input.opened.series),
      ...sharedTwiceNotices(input.recipe, values, input.shape),
    ];
    return { effect: { divisor: { values, variance } }, note, files, notices: [...notices, ...doubts] };
  }
}
