import type { Recipe } from '../../electron/model/recipe.ts';
import type { MapsResult, Result } from '../../electron/model/results/result.ts';
import { withNewDefects } from '../../electron/model/results/use-maps.ts';
import { hasMaps, resultOf, type Work } from '../../electron/model/results/work.ts';
import { isSame } from '../../electron/model/same.ts';
import { api } from '../bridge/api.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** A drag sets many limits on its way. */
const applyAfterMs = 200;

/** The results whose own file has been asked for its limits, because their basis does not vouch for them. */
const asked = new WeakSet<Recipe>();

function laggingResults({ recipe, results }: Work): MapsResult[] {
  const lags = ({ basis, isBasisAssumed }: Result): boolean =>
    !isSame(basis.maps.thresholds, recipe.maps.thresholds) || (isBasisAssumed === true && !asked.has(basis));
  return results.filter(hasMaps).filter((result) => result.maps.uses.includes('defects') && lags(result));
}

/** Brings the defects, and the mask that uses them, to the limits on show. It is part of the edit that moved a limit. */
export async function applyDefectLimits(): Promise<void> {
  const { work } = workspace;
  if (!work) return;
  const { thresholds } = work.recipe.maps;
  for (const earlier of laggingResults(work)) {
    asked.add(earlier.basis);
    const result = await api.applyThresholds({ result: earlier, thresholds });
    asked.add(result.basis);
    const now = workspace.work;
    const isWanted =
      now && resultOf(now, result.job)?.basis === earlier.basis && isSame(now.recipe.maps.thresholds, thresholds);
    const isNews = !isSame([result.maps, result.basis], [earlier.maps, earlier.basis]);
    if (isWanted && isNews && hasMaps(result)) workspace.amend((current) => withNewDefects(current, result));
  }
}

/** It must be called as a component starts. Where the limits cannot be applied, the maps stay marked as out of date. */
export function followDefectLimits(): void {
  $effect(() => {
    const { work } = workspace;
    if (!work || compute.stopped || laggingResults(work).length === 0) return;
    const timer = setTimeout(() => void applyDefectLimits().catch(() => undefined), applyAfterMs);
    return () => clearTimeout(timer);
  });
}
