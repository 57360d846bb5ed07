import { knownCalibrantNamed } from '../../model/calibrants/calibrants.ts';
import { FiducialError } from '../../model/errors.ts';
import { withField, type Motion } from '../../model/geometry/geometry.ts';
import { withoutMotions } from '../../model/geometry/motions.ts';
import { geometryOf, poniOf, type Poni } from '../../model/geometry/poni.ts';
import type { Input } from '../../model/input.ts';
import type { Notice } from '../../model/notice.ts';
import { newRecipe, type Recipe } from '../../model/recipe.ts';
import type { CalibrationSettings } from '../../model/recipe/geometry.ts';
import { beforeCalibration } from '../../model/results/basis.ts';
import type { Fitted } from '../../model/results/result.ts';
import type { Fit } from '../../model/summaries/fit.ts';
import type { Context } from '../base/context.ts';
import { nominalDetector } from '../correct/opening/nominal-detector.ts';
import type { Prepared } from '../correct/prepared.ts';
import { Preparer } from '../correct/preparer.ts';
import { requireShape, shapeOf } from '../frames/series/series.ts';
import { modulesOf } from '../instrument/catalogue/gaps.ts';
import { assumptionsOf } from './calibration/assumptions.ts';
import { calibrateJointly, isScan, needsJointFit } from './calibration/joint/from-recipe.ts';
import { RingImageCache, ringImageOf } from './calibration/ring-image.ts';
import { solve, type Task } from './calibration/solve.ts';
import { cluesOf, surprisesIn, templateOf } from './calibration/template.ts';

export interface Calibrated extends Fitted {
  /** The files of the further images. */
  otherFiles: string[];
  /** Of the files; those of the fit are in `fit`. */
  notices: Notice[];
}

async function prepareOther(main: Prepared, files: Input[]): Promise<Prepared> {
  const { recipe } = main;
  // The table and the background belong to the first image.
  const { values, normalize, background } = newRecipe(files);
  const series = { ...recipe.series, files, frames: null };
  const other = await new Preparer().prepare({ ...recipe, series, values, normalize, background });
  requireShape(other.series, 'further image', shapeOf(main.series));
  return other;
}

/** From a start with an arm or a stage: a scan if the frames move by it, and else a fit where they were taken. */
function withoutOpenMotions({ recipe: { calibration, geometry }, travel }: Prepared): CalibrationSettings {
  if (!geometry || !travel) return { ...calibration, start: geometry && withoutMotions(geometry) };
  const valueOf = (kind: Motion['kind']): string | null =>
    geometry.pose.motions.find((motion) => motion.kind === kind && motion.position === null)?.value ?? null;
  const [arm, stage] = [valueOf('arm'), valueOf('stage')];
  return { ...calibration, arm, stage: stage === arm ? null : stage };
}

/** Fits the geometry to the rings of the recipe's images, or throws the error `untrustworthy`. */
export async function calibrate(
  preparer: Preparer,
  recipe: Recipe,
  context: Context,
  ringImages = new RingImageCache(),
): Promise<Calibrated> {
  const { calibration } = recipe;
  const { calibrant } = calibration;
  if (!calibrant && calibration.picks.length + calibration.excludedLines.length > 0)
    throw new FiducialError('bad-option', 'Picks and excluded rings name lines, so they need a calibrant.', {
      setting: 'calibrant',
    });
  const assumptionsFor = (poni: Poni, fit: Fit): Notice =>
    assumptionsOf(poni, fit, (calibrant ?? knownCalibrantNamed(fit.calibrant))?.cellUncertainty);
  // A field is fitted afresh, and never on top of an earlier one.
  const start = calibration.refineDistortion
    ? calibration.start && withField(calibration.start, undefined)
    : calibration.start;
  const main = await preparer.prepare(beforeCalibration({ ...recipe, calibration: { ...calibration, start } }));
  const { header, source } = main.series;
  const shape = shapeOf(main.series);
  if (start?.pose.motions.length && !isScan(calibration))
    return calibrate(preparer, { ...recipe, calibration: withoutOpenMotions(main) }, context, ringImages);
  const nominal = nominalDetector(main);
  const template = templateOf(main, nominal);
  if (needsJointFit(main.recipe.calibration, nominal)) {
    const { geometry, fit } = await calibrateJointly(main, template, nominal, { ...context, preparer, ringImages });
    fit.notices.push(assumptionsFor(poniOf(geometry), fit));
    return { geometry, fit, otherFiles: [], notices: main.series.notices };
  }

  const images: Task['images'] = [{ name: source, ringImage: await ringImages.of(main, context), offset: 0 }];
  const others: Prepared[] = [];
  for (const { files, offset } of calibration.others) {
    const other = await prepareOther(main, files);
    images.push({ name: other.series.source, ringImage: await ringImageOf(other, context), offset });
    others.push(other);
  }
  const clues = cluesOf(calibration, header, shape);
  const boxes = main.recognised.model ? modulesOf(main.recognised.model) : [];
  const task = { template, isPosed: start !== null, boxes, calibrant, settings: calibration, clues, images };
  const { fit, field, ...poni } = await solve({ ...task, onStage: context.onProgress });
  fit.notices.push(...surprisesIn(poni, calibration, header, shape), assumptionsFor(poni, fit));
  const geometry = geometryOf(poni, start);
  return {
    geometry: field ? withField(geometry, field) : geometry,
    fit,
    otherFiles: others.flatMap(({ series }) => series.files),
    notices: [main, ...others].flatMap(({ series }) => series.notices),
  };
}
