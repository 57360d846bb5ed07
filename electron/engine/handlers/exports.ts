import type { exportsCalls } from '../../contract/calls/exports.ts';
import { writeCorrected } from '../../core/correction/write-corrected.ts';
import { exportForPyfai } from '../../core/exports/pyfai.ts';
import { calibrationOf } from '../../core/runs/snapshot.ts';
import { devicesWithIds, preparer, type EngineHandlers } from './context.ts';

export const exportsHandlers: EngineHandlers<typeof exportsCalls> = {
  writeExport: ({ snapshot, ...options }) => exportForPyfai(calibrationOf(snapshot), options),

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
