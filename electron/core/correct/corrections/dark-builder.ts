import type { Builder, BuilderInput, Built } from './builder.ts';
import { exposureNotices } from './map-notices.ts';
import { MeasuredMap } from './measured-map.ts';

export class DarkBuilder implements Builder<'dark'> {
  private readonly map = new MeasuredMap('dark');

  async build(input: BuilderInput): Promise<Built<'dark'> | undefined> {
    const dark = await this.map.read(input);
    if (!dark) return undefined;
    const { values, variance, header, note, files, notices } = dark;
    const doubts = exposureNotices(
      input.recipe.dark.file?.file ?? '',
      header,
      input.opened.series.header,
      "the frames'",
    );
    return { effect: { offset: { values, variance } }, note, files, notices: [...notices, ...doubts] };
  }
}
