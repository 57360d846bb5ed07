import { anglesOf, linesOf } from '../../contract/calibrants.ts';
import { FiducialError } from '../../contract/errors.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { RingEvidence } from '../../contract/ring-evidence.ts';
import { modulesOf } from '../detectors/gaps.ts';
import { arcsOf, beamOf } from '../geometry/guides.ts';
import { placementOf } from '../geometry/placement.ts';
import { holds } from '../geometry/positions.ts';
import type { Preparer } from '../recipe/preparer.ts';
import type { DeviceJob } from '../statistics/gather.ts';
import { beforeCalibration } from './calibrate.ts';
import { stationsOn } from './probes.ts';
import { isOutlier, measurePoints } from './refine.ts';
import { ringsIn } from './report.ts';
import { RingFinder } from './ring-points.ts';
import type { SceneCache } from './scene.ts';

const mostRingsDrawn = 60;

/** The evidence for any geometry, fitted or not. A fitted one is judged on the mean that it came from; another on `frame`. */
export async function measureRings(
  preparer: Preparer,
  recipe: Recipe,
  frame: number,
  job: DeviceJob,
  scenes: SceneCache,
): Promise<RingEvidence> {
  const { recipe: usable, survey, distortion } = await preparer.prepare(recipe);
  const { geometry, calibration } = usable;
  const { calibrant } = calibration;
  if (!geometry?.wavelength || !calibrant) {
    throw new FiducialError('bad-option', 'Rings are predicted from a calibrant and a geometry with a wavelength.');
  }
  const frames = geometry.fit ? recipe.series.frames : { start: frame, end: frame + 1 };
  const source = await preparer.prepare(beforeCalibration({ ...recipe, series: { ...recipe.series, frames } }));
  const scene = { ...(await scenes.of(source, job)), distortion };

  const finder = new RingFinder(scene, calibrant, calibration);
  await finder.find(geometry, 'coarse');
  const points = measurePoints(scene, [{ geometry, offset: 0, points: await finder.find(geometry, 'fine') }]);
  const boxes = geometry.modules?.length ? geometry.modules : survey.model ? modulesOf(survey.model) : [];
  const placement = placementOf(geometry, scene.shape, distortion);
  const onDetector = anglesOf(calibrant, geometry.wavelength)
    .map((angle, line) => ({ angle, line }))
    .filter(({ angle, line }) => stationsOn(placement, angle, line, 200).length > 0);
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
