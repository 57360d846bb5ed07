import type { Report } from '../../contract/map-results.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { Derivation } from '../../contract/recipe/maps.ts';
import { Preparer } from '../recipe/preparer.ts';
import type { DeviceJob } from '../statistics/gather.ts';
import { deriveStatistics } from '../statistics/reduce.ts';
import { deriveDarkCurrent } from './dark-current.ts';
import { deriveMaps } from './derive-maps.ts';
import { derivePedestals } from './pedestals.ts';
import type { Product } from './product.ts';
import { keepProduct } from './results.ts';
import { deriveTransfer } from './transfer.ts';

const derivers: Record<Derivation, (recipe: Recipe, job: DeviceJob) => Promise<Product>> = {
  maps: deriveMaps,
  statistics: async (recipe, job) => deriveStatistics(await new Preparer().prepare(recipe), job),
  darkCurrent: deriveDarkCurrent,
  transfer: deriveTransfer,
  pedestals: derivePedestals,
};

/** Into Fiducial's own folder, where the result outlives the window. */
export async function deriveAndKeep(
  kind: Derivation,
  recipe: Recipe,
  job: DeviceJob,
): Promise<{ file: string; report: Report }> {
  return keepProduct(await derivers[kind](recipe, job));
}
