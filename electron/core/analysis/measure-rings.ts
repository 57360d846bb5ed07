import { anglesOf, linesOf } from '../../model/calibrants/calibrants.ts';
import { FiducialError } from '../../model/errors.ts';
import { beyondPoni } from '../../model/geometry/poni.ts';
import type { Recipe } from '../../model/recipe.ts';
import { beforeCalibration } from '../../model/results/basis.ts';
import type { RingEvidence } from '../../model/summaries/ring-evidence.ts';
import type { Context } from '../base/context.ts';
import { middleOf, rmsOf } from '../base/numbers.ts';
import type { Preparer } from '../correct/preparer.ts';
import { modulesOf } from '../instrument/catalogue/gaps.ts';
import { arcsOf, beamOf } from '../instrument/placement/guides.ts';
import { placementOf } from '../instrument/placement/placement.ts';
import { holds } from '../instrument/placement/positions.ts';
import { residualsOf } from './calibration/joint/adjust.ts';
import { narrowOf, withoutLargePixels } from './calibration/joint/shots.ts';
import { misfitOf } from './calibration/misfit.ts';
import { isOutlier, setDeviations, type FittedPoint } from './calibration/refine.ts';
import { ringsIn } from './calibration/report.ts';
import type { RingImageCache } from './calibration/ring-image.ts';
import { stationsOn, type RingImage } from './calibration/rings/probes.ts';
import { RingFinder } from './calibration/rings/ring-points.ts';

const mostRingsDrawn = 60;
const fewPoints = 50;

/**
 * A geometry that is far off still finds points, where its rings happen to cross the real ones. Their residuals are
 * no larger than the reach of the search, and say nothing of the geometry.
 */
function areCrossings(found: FittedPoint[], coverage: number): boolean {
  const kept = found.filter((point) => !isOutlier(point));
  // Grains scatter across their ring too, but about its place. A few points cannot tell that from a miss.
  const miss = kept.length < fewPoints ? rmsOf(kept, ({ residual }) => residual) : misfitOf({ points: kept });
  return coverage < 0.85 && miss > middleOf(kept, ({ point }) => point.width);
}

/** One frame, or else the mean, as a fit would take it. */
export async function imageToMeasure(
  preparer: Preparer,
  recipe: Recipe,
  frame: number | undefined,
  context: Context,
  ringImages: RingImageCache,
): Promise<RingImage> {
  const frames = frame === undefined ? recipe.series.frames : { start: frame, end: frame + 1 };
  const source = await preparer.prepare(beforeCalibration({ ...recipe, series: { ...recipe.series, frames } }));
  const image = await ringImages.of(source, context);
  return recipe.geometry ? withoutLargePixels(image, recipe.geometry.detector) : image;
}

/** `isMean` asks for a fit's own image, which is the mean that it was made from. */
export interface Measured {
  frame: number;
  isMean: boolean;
}

/** The evidence for a geometry on an image. */
export async function measureRings(
  preparer: Preparer,
  recipe: Recipe,
  { frame, isMean }: Measured,
  context: Context,
  ringImages: RingImageCache,
): Promise<RingEvidence> {
  // The mean of a scan shows no rings, so each of its frames stands for itself.
  const shown = (await preparer.prepare(recipe)).travel || !isMean ? frame : undefined;
  const { recipe: usable, recognised, distortion } = await preparer.prepare(recipe, { frame: shown });
  const { calibration, geometry } = usable;
  const { calibrant } = calibration;
  const wavelength = geometry?.beam.wavelength;
  if (!geometry || !wavelength || !calibrant) {
    throw new FiducialError('bad-option', 'Rings are predicted from a calibrant and a geometry with a wavelength.');
  }
  const ringImage = { ...(await imageToMeasure(preparer, recipe, shown, context, ringImages)), distortion };

  const isJoint = beyondPoni(geometry) !== undefined || geometry.pose.motions.length > 0;
  const narrow = isJoint ? narrowOf(geometry, ringImage.shape) : undefined;
  const finder = new RingFinder(ringImage, calibrant, calibration, undefined, narrow);
  await finder.find(geometry, 'coarse');
  const { panels } = geometry.detector;
  const sightings = (await finder.find(geometry, 'fine')).map((point) => ({
    ...{ point, exposure: 0 },
    module: panels.findIndex((panel) => holds(panel, point)),
  }));
  const rig = { geometry, lines: linesOf(calibrant).map(({ spacing }, own) => ({ spacing, own })) };
  const residuals = residualsOf(rig, [{ frame, positions: new Map(), ringImage }], sightings);
  const found = sightings.map((each, at): FittedPoint => ({ ...each, residual: residuals[at] ?? NaN, deviation: 1 }));
  setDeviations(found);
  // A fit has been judged already, and its rings may be spotty.
  const points = !isMean && areCrossings(found, finder.coverage) ? [] : found;
  const boxes = panels.length > 0 ? panels : recognised.model ? modulesOf(recognised.model) : [];
  const placement = placementOf(geometry, ringImage.shape, distortion);
  const onDetector = anglesOf(calibrant, wavelength)
    .map((angle, line) => ({ angle, line }))
    .filter(({ angle, line }) => stationsOn(placement, ringImage.turn, angle, line, 200).length > 0);
  return {
    beam: beamOf(placement),
    predicted: onDetector.slice(0, mostRingsDrawn).map(({ angle, line }) => ({
      line,
      label: linesOf(calibrant)[line]?.label ?? '',
      arcs: arcsOf(placement, angle),
    })),
    points: points.map((fitted) => {
      const { row, column, line, azimuth } = fitted.point;
      const module = boxes.findIndex((box) => holds(box, fitted.point));
      return { row, column, line, azimuth, module, residual: fitted.residual, isOutlier: isOutlier(fitted) };
    }),
    rings: ringsIn(
      points.filter((point) => !isOutlier(point)),
      calibrant,
    ),
    modules: boxes.map(({ top, left, height, width }) => ({ top, left, height, width })),
  };
}
