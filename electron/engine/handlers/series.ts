import type { seriesCalls } from '../../contract/calls/series.ts';
import { readWork } from '../../core/base/files/recipe-file.ts';
import { summarise } from '../../core/correct/opening/opener.ts';
import { writeDemo } from '../../core/demo/write-demo.ts';
import { findMoved } from '../../core/frames/find-moved.ts';
import { catchUp, checkGradually } from '../../core/frames/series/follow.ts';
import { stampInputs, withInputsChecked } from '../../core/frames/stamps.ts';
import { catalogue } from '../../core/instrument/catalogue/catalogue.ts';
import { guessLayouts } from '../../core/instrument/catalogue/guess-layouts.ts';
import { toFailure } from '../../model/errors.ts';
import type { Stamp } from '../../model/results/result.ts';
import { preparer, shownMaps, type EngineHandlers } from './context.ts';

export const seriesHandlers: EngineHandlers<typeof seriesCalls> = {
  readRecipe: (file) => withInputsChecked(readWork(file)),

  findMoved: ({ work, chosen, seen }) => findMoved(work, chosen, seen),
  checkResults: withInputsChecked,

  async stampInputs(bases) {
    const stamps: Stamp[][] = [];
    for (const basis of bases) stamps.push(await stampInputs(basis));
    return stamps;
  },

  forgetFiles() {
    preparer.forget();
    shownMaps.forget();
    return undefined;
  },

  async openSeries(settings) {
    return summarise(await preparer.open(settings, { afresh: true }));
  },

  async checkSeries(settings, control) {
    const opened = await preparer.open(settings);
    await checkGradually(opened.series, control);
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

  writeDemo: async (directory) => readWork((await writeDemo(directory, { overwrite: true })).recipe),
};
