import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { ExportRequest, exportsCalls } from '../../contract/calls/exports.ts';
import { fiducialHome } from '../../core/base/home.ts';
import { FiducialError, toFailure } from '../../model/errors.ts';
import type { ExportResult } from '../../model/exports.ts';
import type { CallOptions } from '../engine-host.ts';
import { LastExports } from '../last-exports.ts';
import { whileEngineWrites, writeChosen, type MainContext, type MainHandlers } from './context.ts';
import { writeLong } from './long-jobs.ts';

export function exportsHandlers(context: MainContext): MainHandlers<typeof exportsCalls> {
  const { engine, dialogs, opened } = context;
  const last = new LastExports(fiducialHome());

  /** Null if the user keeps the files that are in the way. */
  async function exportInto(
    directory: string,
    request: ExportRequest,
    unasked: false | 'own',
    control: CallOptions,
  ): Promise<ExportResult | null> {
    const write = (overwrite: boolean | 'own'): Promise<ExportResult> =>
      whileEngineWrites(context, directory, () =>
        engine.call('writeExport', { ...request, directory, overwrite, open: opened.now }, control),
      );
    try {
      return await write(unasked);
    } catch (error) {
      const { code, message } = toFailure(error);
      if (code !== 'file-exists') throw error;
      return (await dialogs.confirmReplacing(message)) ? write(true) : null;
    }
  }

  return {
    async exportCalibration({ subject, ...request }, control) {
      const directory = await dialogs.chooseExportFolder();
      if (directory === undefined) return null;
      const result = await exportInto(directory, request, false, control);
      if (result && subject) last.note({ ...subject, settings: request.settings, directory }, false);
      return result;
    },

    lastExports: (identity) => last.of(identity),

    async repeatExport({ work, subject, directory }, control) {
      const { settings } = last.of(subject.identity).find((each) => each.directory === directory) ?? {};
      if (!settings) throw new FiducialError('bad-option', `${directory}: is no longer among this detector's exports.`);
      // A share that is not mounted must not be made anew on the local disk.
      if (!existsSync(directory))
        throw new FiducialError('cannot-write', `${directory}: is not there any more. Export into another folder.`);
      const result = await exportInto(directory, { source: { work }, settings, allowed: [] }, 'own', control);
      if (result) last.note({ ...subject, settings, directory }, true);
      return result;
    },

    async saveMask(recipe, control) {
      const filters = [{ name: 'TIFF, EDF or NumPy', extensions: ['tif', 'tiff', 'edf', 'npy'] }];
      const file = await dialogs.chooseName('Save the mask', 'mask.tif', filters);
      if (file === undefined) return null;
      await writeChosen(context, file, (chosen) => engine.call('writeMask', { recipe, ...chosen }, control));
      return file;
    },

    async exportCorrected(request, control) {
      const { name } = parse(request.work.recipe.series.files[0]?.file ?? '');
      const { format } = request;
      const folder = format && (await dialogs.chooseFolder('Export the corrected frames into a folder'));
      const file = format
        ? folder && join(folder, `{name}-{index}.${format === 'tiff' ? 'tif' : format}`)
        : await dialogs.chooseName('Export the corrected series', `${name}-corrected.h5`, [
            { name: 'HDF5', extensions: ['h5'] },
          ]);
      if (file === undefined) return null;
      return writeLong(context, file, (chosen) => engine.call('writeCorrected', { ...request, ...chosen }, control));
    },
  };
}
