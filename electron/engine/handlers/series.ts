import type { seriesCalls } from '../../contract/calls/series.ts';
import { writeDemo } from '../../core/demo/write-demo.ts';
import { readRecipe } from '../../core/recipe/recipe-file.ts';
import { summarise } from '../../core/series/series.ts';
import { detectorName } from '../../core/series/survey.ts';
import { preparer, type EngineHandlers } from './context.ts';

export const seriesHandlers: EngineHandlers<typeof seriesCalls> = {
  readRecipe,

  async openSeries(settings) {
    const { series, survey } = await preparer.open(settings, { afresh: true });
    return summarise(series, detectorName(series, survey));
  },

  async checkRecipe(recipe) {
    await preparer.prepare(recipe);
    return undefined;
  },

  writeDemo: async (directory) => readRecipe((await writeDemo(directory, true)).recipe),
};
