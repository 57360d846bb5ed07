import { z } from 'zod';
import type { warpCalls } from '../../contract/calls/warp.ts';
import type { FrameRequest } from '../../contract/view.ts';
import { WarpCache, warpedPlanes } from '../../core/analysis/warp/warp-cache.ts';
import { materialsOf } from '../../core/instrument/attenuation.ts';
import { registerMap } from '../../core/view/map-sources.ts';
import { FiducialError } from '../../model/errors.ts';
import { devicesWithIds, perform, preparer, type EngineHandlers } from './context.ts';

const warps = new WarpCache();

function needing(request: FrameRequest | undefined): FrameRequest {
  if (request) return request;
  throw new FiducialError('bad-option', 'This map needs open frames.');
}

registerMap('warp', {
  settings: z.enum(warpedPlanes),
  followsFrame: true,
  async compute(plane, request) {
    const { recipe, frame, device } = needing(request);
    const prepared = await preparer.prepare(recipe);
    const { rows, columns } = prepared.series;
    return { rows, columns, values: await warps.warpFrame(prepared, frame, plane, await devicesWithIds(device)) };
  },
});

registerMap('distortion', {
  settings: z.enum(['row', 'column']),
  followsFrame: true,
  async compute(axis, request) {
    const { distortion, series } = await preparer.prepare(needing(request).recipe);
    const { rows, columns } = series;
    const values = new Float32Array(rows * columns);
    // Each pixel shows its first corner.
    for (let row = 0; distortion && row < rows; row++) {
      values.set(distortion[axis].subarray(row * (columns + 1), row * (columns + 1) + columns), row * columns);
    }
    return { rows, columns, values };
  },
});

export const warpHandlers: EngineHandlers<typeof warpCalls> = {
  describeWarp: async ({ recipe }) => (await warps.plan(await preparer.prepare(recipe))).summary,

  async describeBeamPath({ recipe, device }) {
    return (await preparer.prepare(recipe, { devices: await devicesWithIds(device) })).beamPath ?? null;
  },

  listMaterials: () => ({ elam: materialsOf('elam'), pyfai: materialsOf('pyfai') }),

  async measureHoleGrid({ scale, ...request }, control) {
    const { result, notices, answer } = await perform(request, { job: 'distortion', params: scale }, control);
    return { result, notices, measurement: answer };
  },
};
