import { FiducialError } from '../../../model/errors.ts';
import { hasFreePanels } from '../../../model/geometry/detector.ts';
import { geometryOf, requirePoni } from '../../../model/geometry/poni.ts';
import type { Input } from '../../../model/input.ts';
import type { Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import { beforeCalibration } from '../../../model/results/basis.ts';
import type { Fitted } from '../../../model/results/result.ts';
import type { Context } from '../../base/context.ts';
import { Preparer, type Prepared } from '../../correct/preparer.ts';
import { requireShape, shapeOf } from '../../frames/series/series.ts';
import { RingImageCache, ringImageOf } from './ring-image.ts';
import { solve, type Task } from './solve.ts';
import { cluesOf, surprisesIn, templateOf } from './template.ts';

export interface Calibrated extends Fitted {
  /** The files of the further images. */
  otherFiles: string[];
  /** Of the files; those of the fit are in `fit`. */
  notices: Notice[];
}

async function prepareOther(main: Prepared, files: Input[]): Promise<Prepared> {
  const { recipe } = main;
  const other = await new Preparer().prepare({ ...recipe, series: { ...recipe.series, files, frames: null } });
  requireShape(other.series, 'further image', shapeOf(main.series));
  return other;
}

/** Fits the geometry to the rings of the recipe's images, or throws the error `untrustworthy`. */
export async function calibrate(
  preparer: Preparer,
  recipe: Recipe,
  context: Context,
  ringImages = new RingImageCache(),
): Promise<Calibrated> {
  const { calibration } = recipe;
  const { calibrant, start } = calibration;
  if (!calibrant) throw new FiducialError('bad-option', 'Choose a calibrant.', { setting: 'calibrant' });
  // Even with no start, the frames of such a detector must not be taken for those of a flat one.
  if (recipe.geometry && hasFreePanels(recipe.geometry.detector)) requirePoni(recipe.geometry, 'A fit');
  const main = await preparer.prepare(beforeCalibration(recipe));
  const { header, source } = main.series;
  const shape = shapeOf(main.series);
  const template = templateOf(main);

  const images: Task['images'] = [{ name: source, ringImage: await ringImages.of(main, context), offset: 0 }];
  const others: Prepared[] = [];
  for (const { files, offset } of calibration.others) {
    const other = await prepareOther(main, files);
    images.push({ name: other.series.source, ringImage: await ringImageOf(other, context), offset });
    others.push(other);
  }
  const clues = cluesOf(calibration, header, shape);
  const task = { template, isPosed: start !== null, calibrant, settings: calibration, clues, images };
  const { fit, ...poni } = await solve({ ...task, onStage: context.onProgress });
  fit.notices.push(...surprisesIn(poni, calibration, header, shape));
  return {
    geometry: geometryOf(poni, start),
    fit,
    otherFiles: others.flatMap(({ series }) => series.files),
    notices: [main, ...others].flatMap(({ series }) => series.notices),
  };
}
