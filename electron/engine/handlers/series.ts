import type { seriesCalls } from '../../contract/calls/series.ts';
import { writeDemo } from '../../core/demo/write-demo.ts';
import { readRecipe } from '../../core/recipe/recipe-file.ts';
import { summarise } from '../../core/series/opener.ts';
import { preparer, type EngineHandlers } from './context.ts';

export const seriesHandlers: EngineHandlers<typeof seriesCalls> = {
  readRecipe,

  async openSeries(settings) {
    return summarise(await preparer.open(settings, { afresh: true }));
  },

  async checkRecipe(recipe) {
    await preparer.prepare(recipe);
    return undefined;
  },

  writeDemo: async (directory) => readRecipe((await writeDemo(directory, true)).recipe),
};
