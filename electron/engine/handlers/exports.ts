import type { exportsCalls, ExportSource } from '../../contract/calls/exports.ts';
import { writeCorrected } from '../../core/correction/write-corrected.ts';
import type { Calibration } from '../../core/exports/calibration.ts';
import { draftExport, resultOf, writeExport } from '../../core/exports/export.ts';
import { fromPrepared, fromRun } from '../../core/exports/sources.ts';
import { devicesWithIds, preparer, type EngineHandlers } from './context.ts';

async function calibrationOf(source: ExportSource): Promise<Calibration> {
  return 'run' in source ? fromRun(source.run) : fromPrepared(await preparer.prepare(source.recipe));
}

export const exportsHandlers: EngineHandlers<typeof exportsCalls> = {
  previewExport: async ({ source, settings }) => resultOf(draftExport(await calibrationOf(source), settings, '')),

  async writeExport({ source, settings, directory, overwrite }) {
    return writeExport(draftExport(await calibrationOf(source), settings, directory), overwrite);
  },

  async writeCorrected({ recipe, device, file }, job) {
    const prepared = await preparer.prepare(recipe);
    const devices = await devicesWithIds(device);
    const { missingFrames } = await writeCorrected(prepared, {
      ...job,
      file,
      devices,
      planes: ['value', 'variance', 'flags'],
    });
    const warnings = missingFrames.length > 0 ? [`${missingFrames.length} frames have no data and were left out.`] : [];
    return { files: { series: file }, lost: [], warnings };
  },
};
