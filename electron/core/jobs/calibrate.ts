import { calibrantNotices } from '../../model/calibrants/describe.ts';
import { forWorkOn } from '../../model/conflicts.ts';
import { beyondPoni, poniOf } from '../../model/geometry/poni.ts';
import { noticesOf, warning, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { beforeCalibration, relianceOf } from '../../model/results/basis.ts';
import { isScan, likeResultOf } from '../analysis/calibration/joint/from-recipe.ts';
import { calibrateInBeam } from '../analysis/doublet-rings.ts';
import { asciiLine } from '../base/files/comments.ts';
import { geometryOutputs, requireGeometryFile } from '../exports/geometry-outputs.ts';
import { checkFrames, headerOfFrames, shapeOf, type Series } from '../frames/series/series.ts';
import { splineForFrames } from '../instrument/distortion/frames-spline.ts';
import { fittedAt, wavelengthConflict } from '../instrument/placement/setup.ts';
import { digestValue } from './digests.ts';
import { defineJob, type JobContext } from './job.ts';

/** Stops at a conflict before the search. That the start no longer suits the frames is the very reason for a fit. */
async function checked(recipe: Recipe, context: JobContext): Promise<{ series: Series; conflicts: Notice[] }> {
  const { preparer } = context.cache;
  checkFrames((await preparer.open(recipe.series)).series, 0, recipe.series.frames?.end ?? Infinity);
  const prepared = await preparer.prepare(beforeCalibration(recipe), { isScan: isScan(recipe.calibration) });
  const { series, notices } = prepared;
  if (context.out) requireGeometryFile(likeResultOf(prepared), shapeOf(series), context.out.file);
  const wavelength = wavelengthConflict(recipe.calibration, headerOfFrames(series, recipe.series.frames));
  const found = forWorkOn(relianceOf('calibrate', recipe), noticesOf(series.notices, notices, wavelength));
  const conflicts = found.filter(
    ({ severity, code }) => severity === 'conflict' && !['setup-changed', 'position-differs'].includes(code),
  );
  context.notify(conflicts);
  return { series, conflicts };
}

export const calibrateJob = defineJob('calibrate', async (recipe, _params, context) => {
  const { preparer, ringImages } = context.cache;
  context.notify(calibrantNotices(recipe.calibration.calibrant));
  const { series, conflicts } = await checked(recipe, context);
  const { fit, otherFiles, notices, ...found } = await calibrateInBeam(preparer, recipe, context, ringImages);
  const geometry = fittedAt(found.geometry, headerOfFrames(series, recipe.series.frames), shapeOf(series));
  const fitted = { geometry, fit };
  const prepared = await context.prepare({ ...recipe, geometry });
  const doubts = fit.doubts.map((doubt) => warning('doubtful', `Not trustworthy, and accepted on request: ${doubt}`));
  context.notify([...notices, ...doubts, ...fit.notices]);

  // A PONI's reader goes by this code.
  const despite =
    conflicts.length > 0 &&
    warning('doubtful', `Fitted in spite of a conflict: ${conflicts.map(({ code }) => code).join(', ')}.`);
  const { fittedField, panels, groups } = geometry.detector;
  const beyond = beyondPoni(geometry) && {
    motions: geometry.pose.motions,
    moved: [...panels, ...groups].map(({ adjustment }) => adjustment),
  };
  const [poni, shape] = [poniOf(geometry), shapeOf(prepared.series)];
  if (context.out) {
    const outputs = geometryOutputs(geometry, shape, context.out.file, {
      comment: `Calibrated by Fiducial on ${asciiLine(fit.calibrant)}`,
      caveats: noticesOf(doubts, conflicts, prepared.notices, despite),
      distortion: prepared.distortion,
      spline: splineForFrames(prepared.recipe, shape)?.spline,
    });
    await context.publish(Object.values(outputs), [...prepared.files, ...otherFiles]);
  }
  return {
    answer: { ...fitted, shape },
    fitted,
    summary: { sigma: fit.sigma, rmsPixels: fit.rmsPixels, rings: fit.rings.length },
    digests: () => ({
      geometry: digestValue({ ...poni, spline: null, source: null, fittedAt: undefined, fittedField, ...beyond }),
      sigma: digestValue(fit.sigma),
    }),
  };
});
