import { FiducialError } from '../../model/errors.ts';
import { products, type MapJob } from '../../model/jobs.ts';
import { noticesOf, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Thresholds } from '../../model/recipe/maps.ts';
import type { MadeMaps, MapsResult } from '../../model/results/result.ts';
import { standingNotices } from '../../model/results/standing.ts';
import { madeMapsOf } from '../../model/results/use-maps.ts';
import { mapsOf, type Work } from '../../model/results/work.ts';
import type { MapsReport } from '../../model/summaries/maps.ts';
import { capitalised } from '../../model/text/words.ts';
import { deriveDarkCurrent } from '../analysis/maps/dark-current.ts';
import { deriveMaps } from '../analysis/maps/derive-maps.ts';
import { copyMaps, keepDefects, placeInStore } from '../analysis/maps/kept-maps.ts';
import { derivePedestals } from '../analysis/maps/pedestals.ts';
import { deriveTransfer } from '../analysis/maps/transfer.ts';
import type { Context } from '../base/context.ts';
import { requireEnding } from '../base/files/endings.ts';
import { withInputs, type Guard } from '../base/files/guard.ts';
import { publisher } from '../base/files/publish.ts';
import { findMapsMaskRows } from '../correct/settle-conventions.ts';
import { isMapsFile, reportOf, writeMapsFile, type DerivedMaps } from '../frames/maps-file.ts';
import { withInputsChecked } from '../frames/stamps.ts';
import { filesOfWork } from '../frames/work-files.ts';
import { intoStore, storeFolder } from '../site/store-place.ts';
import { digestArrays, digestValue } from './digests.ts';
import { defineJob, type Job, type JobContext, type Outcome } from './job.ts';

/** Writes derived maps where they were asked for, or else into the store, where they outlive the window. */
export async function deliverMaps(
  derived: DerivedMaps,
  context: JobContext,
): Promise<Outcome<MapsReport> & { maps: MadeMaps }> {
  const notices = noticesOf(context.standing, derived.report.notices);
  const told = { ...derived, report: { ...derived.report, notices } };
  const file = context.out?.file ?? placeInStore(derived);
  const publish = context.out ? context.publish : intoStore(storeFolder(), context.publish);
  // Writing the same maps again would change their file, and so put all that was made with them out of date.
  const report = !context.out && isMapsFile(file) ? await reportOf(told) : await writeMapsFile(file, told, publish);
  context.notify(notices);
  const planes = Object.entries(derived.planes).map(([name, plane]) => [name, plane?.values] as const);
  return {
    answer: report,
    summary: report,
    maps: madeMapsOf(file, report),
    digests: () => ({
      ...digestArrays(Object.fromEntries(planes)),
      ...(report.transfer && { transfer: digestValue(report.transfer) }),
    }),
  };
}

const deriving = <Name extends MapJob>(
  name: Name,
  derive: (recipe: Recipe, context: Context) => Promise<DerivedMaps>,
): Job<Name, MapsReport> =>
  defineJob(name, async (recipe, _params, context) => {
    const { mask, flipMaskRows } = recipe.maps;
    const rows = mask && flipMaskRows === null ? await findMapsMaskRows(mask, recipe) : undefined;
    context.notify(rows?.notices ?? []);
    // Every source must read the mask alike.
    const maps = { ...recipe.maps, flipMaskRows: flipMaskRows ?? rows?.flipRows ?? false };
    return deliverMaps(await derive({ ...recipe, maps }, context), context);
  });

export const mapsJob = deriving('maps', deriveMaps);
export const darkCurrentJob = deriving('dark-current', deriveDarkCurrent);
export const transferJob = deriving('transfer', deriveTransfer);
export const pedestalsJob = deriving('pedestals', derivePedestals);

/** The result that its job would give with other defect limits. The evidence is in its file, so no frame is read. */
export async function withThresholds(result: MapsResult, thresholds: Thresholds): Promise<MapsResult> {
  const { file } = result.maps;
  const { mask, counts, defects } = await keepDefects(file, thresholds);
  const basis = { ...result.basis, maps: { ...result.basis.maps, thresholds } };
  return {
    ...result,
    basis,
    maps: { ...result.maps, defects },
    summary: { ...result.summary, defects: counts },
    outputs: result.isBasisAssumed ? {} : { ...result.outputs, ...digestArrays({ pixel_mask: mask }) },
  };
}

/** A copy of maps that were made earlier, with the defect limits in force and a word on their standing. */
export async function saveMaps(work: Work, job: MapJob, file: string, guard: Guard): Promise<Notice[]> {
  requireEnding(file, 'hdf5');
  const result = mapsOf(
    await withInputsChecked({ ...work, results: work.results.filter((each) => each.job === job) }),
    job,
  );
  if (!result) throw new FiducialError('bad-option', `${capitalised(products[job].name)} must be made first.`);
  await copyMaps(result, file, publisher(withInputs(guard, () => filesOfWork(work))));
  return standingNotices([result], work.recipe);
}
