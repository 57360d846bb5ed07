import type { geometryCalls } from '../../contract/calls/geometry.ts';
import { readPoni } from '../../core/formats/poni-reader.ts';
import { traceGuides } from '../../core/geometry/guides.ts';
import { shapeOf } from '../../core/series/series.ts';
import { evaluate, type EngineHandlers } from './context.ts';

export const geometryHandlers: EngineHandlers<typeof geometryCalls> = {
  readPoni,

  async traceGuides(request) {
    const { prepared, value } = await evaluate(request);
    return traceGuides(request.geometries, shapeOf(prepared.series), value);
  },
};
