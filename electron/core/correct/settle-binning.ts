// Which pixel size binned frames have, where neither the detector's name nor their header says it.
import type { Geometry } from '../../model/geometry/geometry.ts';
import type { Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { isOwnOutput } from '../base/files/own-files.ts';
import { modelsWithShape } from '../instrument/catalogue/catalogue.ts';
import { differ } from '../instrument/placement/geometry-notices.ts';
import { bestByRings } from './find-orientation.ts';
import { binningNotice, binningOf, type Binning } from './opening/binned-geometry.ts';
import type { Preparer } from './preparer.ts';

/** Of a side. An unbinned PONI with a central beam has it at or beyond the far edge of binned frames. */
const farEdge = 0.8;

/** Whether it describes a whole sensor of the catalogue, or points at a place that only the larger pixels reach. */
function looksUnbinned({ asStated, scaled, whole }: Binning): boolean {
  const reach = ({ pose, detector: { pixelSize, shape } }: Geometry): number =>
    Math.max(pose.poni1 / pixelSize[0] / (shape?.[0] ?? NaN), pose.poni2 / pixelSize[1] / (shape?.[1] ?? NaN));
  const isSensor = modelsWithShape(...whole).some(({ pixelSize }) =>
    asStated.detector.pixelSize.every((size) => !differ(size, pixelSize, 0.01)),
  );
  return isSensor || (reach(asStated) > farEdge && reach(scaled) < 2 - farEdge);
}

/** pyFAI takes the pixels of a detector that it does not know as they are stated. Fiducial's max_shape is never unbinned. */
function isAsPyfaiSaves(geometry: Geometry, binning: Binning): boolean {
  if (!geometry.detector.shape || geometry.detector.name || isOwnOutput(geometry.source)) return false;
  return binning.isAsInHeader || !looksUnbinned(binning);
}

/** What is not decided here is a conflict for whoever prepares the recipe. */
export async function settleBinning(
  recipe: Recipe,
  preparer: Preparer,
): Promise<{ recipe: Recipe; notices: Notice[] }> {
  const { geometry } = recipe;
  const binning = geometry && binningOf(geometry, (await preparer.open(recipe.series)).series);
  if (!binning || binning.chosen) return { recipe, notices: [] };
  const byRings = await bestByRings(recipe, [binning.asStated, binning.scaled], preparer);
  if (!byRings && !isAsPyfaiSaves(geometry, binning)) return { recipe, notices: [] };
  const chosen: Binning['chosen'] = byRings ? [byRings, 'by their rings'] : [binning.asStated, 'as pyFAI saves them'];
  return { recipe: { ...recipe, geometry: chosen[0] }, notices: [binningNotice(binning, chosen)] };
}
