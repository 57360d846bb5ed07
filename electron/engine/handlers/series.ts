import type { seriesCalls } from '../../contract/calls/series.ts';
import { toFailure } from '../../contract/errors.ts';
import { catalogue } from '../../core/detectors/catalogue.ts';
import { guessLayouts } from '../../core/formats/headerless.ts';
import { catchUp, checkGradually } from '../../core/series/follow.ts';
import { writeDemo } from '../../core/demo/write-demo.ts';
import { readRecipe } from '../../core/recipe/recipe-file.ts';
import { summarise } from '../../core/series/opener.ts';
import { preparer, type EngineHandlers } from './context.ts';

export const seriesHandlers: EngineHandlers<typeof seriesCalls> = {
  readRecipe,

  async openSeries(settings) {
    return summarise(await preparer.open(settings, { afresh: true }));
  },

  async checkSeries(settings, job) {
    const opened = await preparer.open(settings);
    await checkGradually(opened.series, job);
    return summarise(opened);
  },

  async followSeries(settings) {
    const opened = await preparer.open(settings);
    try {
      catchUp(opened.series, settings.files);
      return { series: summarise(opened) };
    } catch (error) {
      return { series: summarise(opened), problem: toFailure(error).message };
    }
  },

  listDetectors: () => catalogue.map(({ name, family }) => ({ name, family: family.replace(/,.*/, '') })),
  guessLayouts,

  async checkRecipe(recipe) {
    await preparer.prepare(recipe);
    return undefined;
  },

  writeDemo: async (directory) => readRecipe((await writeDemo(directory, true)).recipe),
};
