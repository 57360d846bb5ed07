import { FiducialError } from '../../contract/errors.ts';
import type { Recipe } from '../../contract/recipe.ts';
import { withoutGeometricRules } from '../../contract/recipe/mask.ts';
import { Preparer, type Prepared } from '../recipe/preparer.ts';
import { requireShape, shapeOf } from '../series/series.ts';
import type { DeviceJob } from '../statistics/gather.ts';
import { SceneCache, sceneOf } from './scene.ts';
import { solve, type FittedGeometry, type Task } from './solve.ts';
import { cluesOf, surprisesIn, templateOf } from './template.ts';

export interface Calibrated {
  geometry: FittedGeometry;
  /** The recipe that was given, with that geometry. */
  recipe: Recipe;
  /** The files of the further images. */
  otherFiles: string[];
  /** Of the files; those of the fit are in `geometry.fit`. */
  warnings: string[];
}

/** The images are corrected with the earlier geometry, never with the result, so that a repeat gives the same bits. */
export function beforeCalibration(recipe: Recipe): Recipe {
  const { calibration, solidAngle, polarization, beamPath } = recipe;
  if (calibration.start) return { ...recipe, geometry: calibration.start };
  // These move a ring by thousandths of a pixel.
  const off = { enabled: false };
  return {
    ...recipe,
    geometry: null,
    mask: withoutGeometricRules(recipe.mask),
    solidAngle: { ...solidAngle, ...off },
    polarization: { ...polarization, ...off },
    beamPath: { ...beamPath, ...off },
  };
}

async function prepareOther(main: Prepared, files: string[]): Promise<Prepared> {
  const { recipe } = main;
  const other = await new Preparer().prepare({ ...recipe, series: { ...recipe.series, files, frames: null } });
  requireShape(other.series, 'further image', shapeOf(main.series));
  return other;
}

/** Fits the geometry to the rings of the recipe's images, or throws the error `untrustworthy`. */
export async function calibrate(
  preparer: Preparer,
  recipe: Recipe,
  job: DeviceJob,
  scenes = new SceneCache(),
): Promise<Calibrated> {
  const { calibration } = recipe;
  const { calibrant, start } = calibration;
  if (!calibrant) throw new FiducialError('bad-option', 'Choose a calibrant (--calibrant).');
  const main = await preparer.prepare(beforeCalibration(recipe));
  const { header, source } = main.series;
  const shape = shapeOf(main.series);
  const template = templateOf(main);

  const images: Task['images'] = [{ name: source, scene: await scenes.of(main, job), offset: 0 }];
  const others: Prepared[] = [];
  for (const { files, offset } of calibration.others) {
    const other = await prepareOther(main, files);
    images.push({ name: other.series.source, scene: await sceneOf(other, job), offset });
    others.push(other);
  }
  const clues = cluesOf(calibration, header, shape);
  const task = { template, isPosed: start !== null, calibrant, settings: calibration, clues, images };
  const geometry = await solve({ ...task, onStage: job.onProgress });
  geometry.fit.warnings.push(...surprisesIn(geometry, calibration, header, shape));
  return {
    geometry,
    recipe: { ...recipe, geometry },
    otherFiles: others.flatMap(({ series }) => series.files),
    warnings: [main, ...others].flatMap(({ series }) => series.warnings),
  };
}
