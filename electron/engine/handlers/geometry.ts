import type { geometryCalls } from '../../contract/calls/geometry.ts';
import { measureRingsInBeam } from '../../core/analysis/doublet-rings.ts';
import { RingImageCache } from '../../core/analysis/calibration/ring-image.ts';
import { withFramesPanels } from '../../core/correct/opening/flat-geometry.ts';
import { checkStatedOrientation, settleConventions, settleOrientation } from '../../core/correct/settle-conventions.ts';
import { shapeOf } from '../../core/frames/series/series.ts';
import { readCalibrantFile } from '../../core/instrument/files/calibrant-file.ts';
import { mayBeFromDioptas, readPoni } from '../../core/instrument/files/poni-reader.ts';
import { traceGuides } from '../../core/instrument/placement/guides.ts';
import { toFailure } from '../../model/errors.ts';
import { geometryOf } from '../../model/geometry/poni.ts';
import { devicesWithIds, evaluate, perform, preparer, type EngineHandlers } from './context.ts';

const ringImages = new RingImageCache();

export const geometryHandlers: EngineHandlers<typeof geometryCalls> = {
  async readPoni({ file, recipe }) {
    const { geometry: poni, notices } = readPoni(file);
    const geometry = geometryOf(poni);
    if (poni.orientationSource === 'stated') {
      const doubts = mayBeFromDioptas(file) ? await checkStatedOrientation(recipe, geometry) : [];
      return { geometry, notices: [...notices, ...doubts] };
    }
    const settled = await settleOrientation({ ...recipe, geometry });
    return { geometry: settled.recipe.geometry ?? geometry, notices: [...notices, ...settled.notices] };
  },

  settleConventions,

  async traceGuides(request) {
    const { prepared, value } = await evaluate(request);
    const geometries = request.geometries.map(
      (geometry) =>
        withFramesPanels({ ...prepared, recipe: { ...prepared.recipe, geometry } }).recipe.geometry ?? geometry,
    );
    return traceGuides(geometries, shapeOf(prepared.series), value, prepared.distortion);
  },

  readCalibrantFile,

  async calibrate(request, control) {
    try {
      const { result, notices } = await perform(request, { job: 'calibrate' }, control);
      return { result, notices };
    } catch (error) {
      const refusal = toFailure(error);
      if (refusal.code !== 'untrustworthy') throw error;
      return { refusal };
    }
  },

  async measureRings({ recipe, frame, device, onMean }, control) {
    return measureRingsInBeam(
      preparer,
      recipe,
      { frame, isMean: onMean },
      { ...control, devices: await devicesWithIds(device) },
      ringImages,
    );
  },
};
