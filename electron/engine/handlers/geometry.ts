import type { geometryCalls } from '../../contract/calls/geometry.ts';
import { measureRingsInBeam } from '../../core/analysis/doublet-rings.ts';
import { RingImageCache } from '../../core/analysis/calibration/ring-image.ts';
import { parseInput } from '../../core/base/files/inputs.ts';
import { withFramesPanels } from '../../core/correct/opening/flat-geometry.ts';
import {
  checkStatedOrientation,
  settleConventions,
  settleGeometryParts,
  settleOrientation,
} from '../../core/correct/settle-conventions.ts';
import { shapeOf } from '../../core/frames/series/series.ts';
import { readCalibrantFile } from '../../core/instrument/files/calibrant-file.ts';
import {
  isGeometryFile,
  mayBeForFlippedRows,
  readGeometry,
  withSettingsIn,
} from '../../core/instrument/files/geometry/read-geometry.ts';
import { traceGuides } from '../../core/instrument/placement/guides.ts';
import { toFailure } from '../../model/errors.ts';
import { namesOfParts } from '../../model/geometry/parts.ts';
import { devicesWithIds, evaluate, perform, preparer, type EngineHandlers } from './context.ts';

const ringImages = new RingImageCache();

export const geometryHandlers: EngineHandlers<typeof geometryCalls> = {
  async readPoni({ file, recipe }) {
    const read = readGeometry(parseInput(file), recipe.series.files, recipe.calibration.pixelSize);
    const set = withSettingsIn(parseInput(file), recipe);
    const parts = await settleGeometryParts({ ...recipe, geometry: read.geometry });
    const { series, geometry } = { ...parts.recipe, geometry: parts.recipe.geometry ?? read.geometry };
    const images = namesOfParts(read.geometry.detector);
    const answer = {
      recipe: { ...set.recipe, series },
      images: images.length > 1 ? images : [],
      notices: [...read.notices, ...set.notices, ...parts.notices],
    };
    if (geometry.detector.orientationSource === 'stated') {
      const doubts = mayBeForFlippedRows(geometry.source) ? await checkStatedOrientation(parts.recipe, geometry) : [];
      return { ...answer, geometry, notices: [...answer.notices, ...doubts] };
    }
    const settled = await settleOrientation({ ...parts.recipe, geometry });
    return {
      ...answer,
      geometry: settled.recipe.geometry ?? geometry,
      notices: [...answer.notices, ...settled.notices],
    };
  },

  isGeometryFile,

  settleConventions: (work) => settleConventions(work),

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
