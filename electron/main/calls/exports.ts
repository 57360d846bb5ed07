import { parse } from 'node:path';
import type { exportsCalls } from '../../contract/calls/exports.ts';
import { toFailure } from '../../model/errors.ts';
import { whileEngineWrites, type MainContext, type MainHandlers } from './context.ts';

export function exportsHandlers(context: MainContext): MainHandlers<typeof exportsCalls> {
  const { engine, dialogs } = context;
  return {
    async exportCalibration(request) {
      const directory = await dialogs.chooseExportFolder();
      if (directory === undefined) return null;
      try {
        return await engine.call('writeExport', { ...request, directory, overwrite: false });
      } catch (error) {
        const { code, message } = toFailure(error);
        if (code !== 'file-exists') throw error;
        if (!(await dialogs.confirmReplacing(message))) return null;
        return engine.call('writeExport', { ...request, directory, overwrite: true });
      }
    },

    async exportCorrected(request, control) {
      const { name } = parse(request.work.recipe.series.files[0]?.file ?? '');
      const file = await dialogs.chooseName('Export the corrected series', `${name}-corrected.h5`, [
        { name: 'HDF5', extensions: ['h5'] },
      ]);
      if (file === undefined) return null;
      return whileEngineWrites(context, file, () => engine.call('writeCorrected', { ...request, file }, control));
    },
  };
}
