import type { exportsCalls, ExportRequest } from '../../contract/calls/exports.ts';
import { writeCorrected } from '../../core/correction/write-corrected.ts';
import type { Draft } from '../../core/exports/draft.ts';
import { draftExport, resultOf, writeExport } from '../../core/exports/export.ts';
import { withPedestals } from '../../core/exports/jungfrau.ts';
import { fromPrepared, fromRun } from '../../core/exports/sources.ts';
import { planWarp } from '../../core/warp/plan-warp.ts';
import { devicesWithIds, preparer, type EngineHandlers } from './context.ts';

async function draftOf({ source, settings }: ExportRequest, directory: string): Promise<Draft> {
  const found = await ('run' in source ? fromRun(source.run) : preparer.prepare(source.recipe).then(fromPrepared));
  return draftExport(settings.format === 'jungfrau' ? await withPedestals(found) : found, settings, directory);
}

export const exportsHandlers: EngineHandlers<typeof exportsCalls> = {
  previewExport: async (request) => resultOf(await draftOf(request, '')),
  writeExport: async (request) => writeExport(await draftOf(request, request.directory), request.overwrite),

  async writeCorrected({ recipe, device, file }, job) {
    const prepared = await preparer.prepare(recipe);
    const devices = await devicesWithIds(device);
    const warp = recipe.warp.enabled ? await planWarp(prepared, job) : undefined;
    const { missingFrames } = await writeCorrected(prepared, {
      ...job,
      file,
      devices,
      warp,
      planes: ['value', 'variance', 'flags'],
    });
    const warnings = missingFrames.length > 0 ? [`${missingFrames.length} frames have no data and were left out.`] : [];
    return { files: { series: file }, lost: [], warnings: [...warnings, ...(warp?.summary.warnings ?? [])] };
  },
};
