import { join, parse } from 'node:path';
import type { integrationCalls } from '../../contract/calls/integration.ts';
import { textFormatOf } from '../../model/jobs.ts';
import type { Recipe } from '../../model/recipe.ts';
import { writeChosen, type MainContext, type MainHandlers } from './context.ts';
import { writeLong } from './long-jobs.ts';

const formatNames = {
  xy: 'Pattern',
  xye: 'Pattern with errors',
  csv: 'CSV',
  chi: 'FIT2D pattern',
  dat: 'Pattern with errors',
  fxye: 'GSAS pattern',
};

const stemOf = (recipe: Recipe): string => parse(recipe.series.files[0]?.file ?? '').name;

const perSector = ({ integration }: Recipe): string => (integration.sectors.length > 0 ? '-{sector}' : '');

export function integrationHandlers(context: MainContext): MainHandlers<typeof integrationCalls> {
  const { engine, dialogs } = context;
  return {
    async savePattern(request) {
      const suggestion = `${stemOf(request.work.recipe)}-frame-${request.frame}${perSector(request.work.recipe)}.${request.format}`;
      const filters = [{ name: formatNames[request.format], extensions: [request.format] }];
      const file = await dialogs.chooseName('Save the pattern', suggestion, filters);
      if (file === undefined) return null;
      // The name that the user typed says more than the button that they pressed.
      const format = textFormatOf(file) ?? request.format;
      const notices = await writeChosen(context, file, (chosen) =>
        engine.call('writePattern', { ...request, ...chosen, format }),
      );
      return { file, notices };
    },

    async saveIntegrated(request, control) {
      const { format, work } = request;
      const filters = [{ name: 'HDF5', extensions: ['h5'] }];
      const folder = format && (await dialogs.chooseFolder('Save the patterns into a folder'));
      const file = format
        ? folder && join(folder, `{name}-{index}${perSector(work.recipe)}.${format}`)
        : await dialogs.chooseName('Save the integrated series', `${stemOf(work.recipe)}-integrated.h5`, filters);
      if (file === undefined) return null;
      const integrated = await writeLong(context, file, (chosen) =>
        engine.call('writeIntegrated', { ...request, ...chosen }, control),
      );
      return { file, ...integrated };
    },
  };
}
