import { z } from 'zod';
import { derivedMapSchema, thresholdedSchema, type mapsCalls } from '../../contract/calls/maps.ts';
import { FiducialError } from '../../contract/errors.ts';
import type { Bins } from '../../contract/map-results.ts';
import type { Thresholds } from '../../contract/recipe/maps.ts';
import { deriveAndKeep } from '../../core/maps/derivations.ts';
import { markDefects, readEvidence, type Evidence } from '../../core/maps/defects.ts';
import { readReport } from '../../core/maps/product.ts';
import * as results from '../../core/maps/results.ts';
import { openSource, wholeSource } from '../../core/maps/sources.ts';
import { keyOf, Memo } from '../../core/recipe/memo.ts';
import { assemblePlane } from '../../core/response/assembly.ts';
import { measureIntensities } from '../../core/statistics/intensities.ts';
import { registerMap } from '../../core/view/map-sources.ts';
import { devicesWithIds, evaluate, type EngineHandlers } from './context.ts';

type BinnedEvidence = Evidence & { bins: Record<keyof Thresholds, Bins> };
const lastEvidence = new Memo<BinnedEvidence>();

function evidenceIn(file: string): Promise<BinnedEvidence> {
  return lastEvidence.get([keyOf(null, file)], async () => {
    const evidence = await readEvidence(file, readReport(file));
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
  deriveMaps: async ({ kind, recipe, devices }, job) =>
    deriveAndKeep(kind, recipe, { ...job, devices: await devicesWithIds(...devices) }),
  applyThresholds: async ({ file, recipe }) => results.keepProduct(await results.withNewThresholds(file, recipe)),
  readMapsReport: readReport,
  binMap: ({ file, name }) => results.binDerivedMap(file, name),

  async countDefects({ file, thresholds }) {
    const evidence = await evidenceIn(file);
    return { ...(await markDefects(evidence, thresholds)).counts, bins: evidence.bins };
  },

  async measureFrames({ recipe, files, devices }, job) {
    const source = await openSource(recipe, wholeSource(files));
    return measureIntensities(source, source.selection, { ...job, devices: await devicesWithIds(...devices) });
  },
};
