import { parse } from 'node:path';
import { textFormatOf, type integrationCalls } from '../../contract/calls/integration.ts';
import type { Recipe } from '../../contract/recipe.ts';
import { splitInput } from '../../core/files/inputs.ts';
import { whileEngineWrites, type MainContext, type MainHandlers } from './context.ts';

const formatNames = { xy: 'Pattern', xye: 'Pattern with errors', csv: 'CSV' };

const stemOf = (recipe: Recipe): string => parse(splitInput(recipe.series.files[0] ?? '').file).name;

export function integrationHandlers(context: MainContext): MainHandlers<typeof integrationCalls> {
  const { engine, dialogs } = context;
  return {
    async savePattern(request) {
      const suggestion = `${stemOf(request.recipe)}-frame-${request.frame}.${request.format}`;
      const filters = [{ name: formatNames[request.format], extensions: [request.format] }];
      const file = await dialogs.chooseName('Save the pattern', suggestion, filters);
      if (file === undefined) return null;
      // The name that the user typed says more than the button that they pressed.
      const format = textFormatOf(file) ?? request.format;
      const write = (): Promise<string[]> => engine.call('writePattern', { ...request, file, format });
      return { file, warnings: await whileEngineWrites(context, file, write) };
    },

    async saveIntegrated(request, job) {
      const filters = [{ name: 'HDF5', extensions: ['h5'] }];
      const suggestion = `${stemOf(request.recipe)}-integrated.h5`;
      const file = await dialogs.chooseName('Save the integrated series', suggestion, filters);
      if (file === undefined) return null;
      const waterfall = await whileEngineWrites(context, file, () =>
        engine.call('writeIntegrated', { ...request, file }, job),
      );
      return { file, waterfall };
    },
  };
}
