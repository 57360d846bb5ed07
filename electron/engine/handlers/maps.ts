import { z } from 'zod';
import { derivedMapSchema, thresholdedSchema, type mapsCalls } from '../../contract/calls/maps.ts';
import { markDefects, readEvidence, type Evidence } from '../../core/analysis/maps/defects.ts';
import { levelsOf } from '../../core/analysis/maps/levels.ts';
import { openSource, wholeSource } from '../../core/analysis/maps/sources.ts';
import { measureIntensities } from '../../core/analysis/statistics/intensities.ts';
import { keyOf, Memo } from '../../core/base/memo.ts';
import { readMapsReport } from '../../core/frames/maps-file.ts';
import { assemblePlane } from '../../core/instrument/jungfrau-assembly.ts';
import { saveMaps, withThresholds } from '../../core/jobs/maps.ts';
import { registerMap } from '../../core/view/map-sources.ts';
import { FiducialError } from '../../model/errors.ts';
import type { Thresholds } from '../../model/recipe/maps.ts';
import { hasMaps } from '../../model/results/work.ts';
import type { Bins } from '../../model/summaries/maps.ts';
import { devicesWithIds, evaluate, guardOf, perform, type EngineHandlers } from './context.ts';
import * as results from '../../core/analysis/maps/kept-maps.ts';

type BinnedEvidence = Evidence & { bins: Record<keyof Thresholds, Bins> };
const lastEvidence = new Memo<BinnedEvidence>();

function evidenceIn(file: string): Promise<BinnedEvidence> {
  return lastEvidence.get([keyOf(null, { file })], async () => {
    const evidence = await readEvidence(file, readMapsReport(file));
    return { ...evidence, bins: results.binEvidence(evidence) };
  });
}

registerMap('derived', {
  settings: derivedMapSchema,
  followsFrame: false,
  compute: ({ file, name }) => results.readDerivedMap(file, name),
});
registerMap('defects', {
  settings: thresholdedSchema,
  followsFrame: false,
  compute: async ({ file, thresholds }) => results.defectPicture(await evidenceIn(file), thresholds),
});

registerMap('assembled', {
  settings: z.null(),
  followsFrame: true,
  async compute(_, request) {
    const frame = request && (await evaluate(request));
    const assembly = frame?.prepared.assembly;
    if (!assembly) throw new FiducialError('bad-option', 'These frames are not assembled.');
    return { rows: assembly.shape[0], columns: assembly.shape[1], values: assemblePlane(frame.value, assembly, 1) };
  },
});

export const mapsHandlers: EngineHandlers<typeof mapsCalls> = {
  async deriveMaps({ job, ...request }, control) {
    const { result, notices } = await perform(request, { job }, control);
    return { result, notices, report: readMapsReport(result.maps?.file ?? '') };
  },
  applyThresholds: ({ result, thresholds }) => (hasMaps(result) ? withThresholds(result, thresholds) : result),
  writeMaps: ({ work, job, file, open }, control) => saveMaps(work, job, file, guardOf(open, control)),
  readMapsReport: readMapsReport,
  listLevels: ({ levels, job }) => levelsOf({ ...levels, exposures: [] }, job === 'transfer' ? 2 : 1),
  binMap: ({ file, name }) => results.binDerivedMap(file, name),

  async countDefects({ file, thresholds }) {
    const evidence = await evidenceIn(file);
    return { ...(await markDefects(evidence, thresholds)).counts, bins: evidence.bins };
  },

  async measureFrames({ recipe, files, devices }, control) {
    const source = await openSource(recipe, wholeSource(files));
    return measureIntensities(source, source.selection, { ...control, devices: await devicesWithIds(...devices) });
  },
};
