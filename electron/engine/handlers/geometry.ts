import type { geometryCalls } from '../../contract/calls/geometry.ts';
import { toFailure } from '../../contract/errors.ts';
import { readLineList } from '../../core/calibrants/line-list.ts';
import { calibrate } from '../../core/calibration/calibrate.ts';
import { measureRings } from '../../core/calibration/measure-rings.ts';
import { SceneCache } from '../../core/calibration/scene.ts';
import { readPoni } from '../../core/formats/poni-reader.ts';
import { traceGuides } from '../../core/geometry/guides.ts';
import { shapeOf } from '../../core/series/series.ts';
import { devicesWithIds, evaluate, preparer, type EngineHandlers } from './context.ts';

const scenes = new SceneCache();

export const geometryHandlers: EngineHandlers<typeof geometryCalls> = {
  readPoni,

  async traceGuides(request) {
    const { prepared, value } = await evaluate(request);
    return traceGuides(request.geometries, shapeOf(prepared.series), value, prepared.distortion);
  },

  readLineList,

  async calibrate({ recipe, device }, job) {
    try {
      const { geometry } = await calibrate(preparer, recipe, { ...job, devices: await devicesWithIds(device) }, scenes);
      return { geometry };
    } catch (error) {
      const { code, message } = toFailure(error);
      if (code !== 'untrustworthy') throw error;
      return { refusal: message };
    }
  },

  async measureRings({ recipe, frame, device }, job) {
    return measureRings(preparer, recipe, frame, { ...job, devices: await devicesWithIds(device) }, scenes);
  },
};
