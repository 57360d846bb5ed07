import { extname } from 'node:path';
import { FiducialError } from '../../model/errors.ts';
import type { Recipe } from '../../model/recipe.ts';
import { withInputs, type Guard } from '../base/files/guard.ts';
import { publisher } from '../base/files/publish.ts';
import { flattenMask } from '../correct/painting/compose.ts';
import { Preparer } from '../correct/preparer.ts';
import { shapeOf } from '../frames/series/series.ts';
import { imageFiles } from './image-files.ts';
import type { PlannedExport } from './planned-export.ts';

/** A recipe's mask in the frames' row order, with 1 where a pixel is masked. The file's ending gives its format. */
export async function writeMask(recipe: Recipe, path: string, guard: Guard): Promise<void> {
  const ending = extname(path).slice(1).toLowerCase().replace('tiff', 'tif') || 'tif';
  const format = Object.values(imageFiles).find(({ extension }) => extension === ending);
  if (!format) {
    const formats = 'a mask is saved as .tif, .edf or .npy. Export writes the masks of Dioptas, FIT2D and others';
    throw new FiducialError('bad-option', `${path}: ${formats}.`);
  }
  const { series, maps, files } = await new Preparer().prepare(recipe);
  const write = (temporary: string): unknown => format.write(temporary, shapeOf(series), flattenMask(maps.mask));
  await publisher(withInputs(guard, () => files))([{ path, write }]);
}

/** The same image as an export of its own. */
export function planMask(planned: PlannedExport): void {
  const { shape, mask } = planned.content;
  if (!mask) throw new FiducialError('bad-option', 'There is no mask to export.', { setting: 'mask' });
  const { extension, write } = imageFiles[planned.settings.imageFormat ?? 'tiff'];
  planned.add('mask', `mask.${extension}`, (file) => write(file, shape, flattenMask(mask)));
}
