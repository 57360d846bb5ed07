import { derivedMapSchema, thresholdedSchema, type mapsCalls } from '../../contract/calls/maps.ts';
import type { Bins } from '../../contract/map-results.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { Derivation, Thresholds } from '../../contract/recipe/maps.ts';
import { deriveDarkCurrent } from '../../core/maps/dark-current.ts';
import { markDefects, readEvidence, type Evidence } from '../../core/maps/defects.ts';
import { deriveMaps } from '../../core/maps/derive-maps.ts';
import { derivePedestals } from '../../core/maps/pedestals.ts';
import { readReport, type Product } from '../../core/maps/product.ts';
import * as results from '../../core/maps/results.ts';
import { openSource, wholeSource } from '../../core/maps/sources.ts';
import { deriveTransfer } from '../../core/maps/transfer.ts';
import { keyOf, Memo } from '../../core/recipe/memo.ts';
import type { DeviceJob } from '../../core/statistics/gather.ts';
import { measureIntensities } from '../../core/statistics/intensities.ts';
import { deriveStatistics } from '../../core/statistics/reduce.ts';
import { registerMap } from '../../core/view/map-sources.ts';
import { devicesWithIds, preparer, type EngineHandlers } from './context.ts';

const derivers: Record<Derivation, (recipe: Recipe, job: DeviceJob) => Promise<Product>> = {
  maps: deriveMaps,
  statistics: async (recipe, job) => deriveStatistics(await preparer.prepare(recipe), job),
  darkCurrent: deriveDarkCurrent,
  transfer: deriveTransfer,
  pedestals: derivePedestals,
};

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

export const mapsHandlers: EngineHandlers<typeof mapsCalls> = {
  deriveMaps: async ({ kind, recipe, devices }, job) =>
    results.keepProduct(await derivers[kind](recipe, { ...job, devices: await devicesWithIds(...devices) })),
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
