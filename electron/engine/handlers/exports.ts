import { exportsCalls, type ExportRequest } from '../../contract/calls/exports.ts';
import { areAsExported } from '../../core/exports/export-folder.ts';
import { exportResultOf, planExport, writeExport } from '../../core/exports/export.ts';
import { withPedestals } from '../../core/exports/jungfrau.ts';
import { writeMask } from '../../core/exports/mask-file.ts';
import { PlannedExport } from '../../core/exports/planned-export.ts';
import { fromWork } from '../../core/exports/sources.ts';
import { fromRun } from '../../core/runs/saved-calibration.ts';
import { destinationOf, guardOf, perform, type EngineHandlers } from './context.ts';

async function plannedExportOf({ source, settings }: ExportRequest, directory: string): Promise<PlannedExport> {
  const found = await ('run' in source ? fromRun(source.run) : fromWork(source.work));
  return planExport(settings.format === 'jungfrau' ? await withPedestals(found) : found, settings, directory);
}

export const exportsHandlers: EngineHandlers<typeof exportsCalls> = {
  previewExport: async (request) => exportResultOf(await plannedExportOf(request, '')),

  async writeExport({ directory, overwrite, open, ...request }, control) {
    const planned = await plannedExportOf(request, directory);
    const paths = Object.values(planned.outputs).map(({ path }) => path);
    const replaces = overwrite === 'own' ? await areAsExported(directory, paths) : overwrite;
    return writeExport(planned, { ...guardOf(open, control), overwrite: replaces }, request.allowed);
  },

  writeMask: async ({ recipe, file, open }, control) => void (await writeMask(recipe, file, guardOf(open, control))),

  async writeCorrected({ file, open, format, compress, ...request }, control) {
    const { notices } = await perform(
      request,
      {
        job: 'correct',
        params: format ? { format } : { variance: true, flags: true, compress },
        out: destinationOf(file, open),
      },
      control,
    );
    return { files: { series: file }, lost: [], notices };
  },
};
