import type { integrationCalls, Pattern, Waterfall } from '../../contract/calls/integration.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { FrameRequest } from '../../contract/view.ts';
import { integrateFrames, integrateSeries } from '../../core/integration/integrate.ts';
import { makeMatrix, MatrixCache } from '../../core/integration/matrix.ts';
import { writePattern } from '../../core/integration/pattern-file.ts';
import type { JobOptions } from '../../core/native/run-job.ts';
import { planOfFrame } from '../../core/series/series.ts';
import { devicesWithIds, preparer, requireDevice, type EngineHandlers } from './context.ts';

const matrices = { pattern: new MatrixCache(), unwrapped: new MatrixCache() };

async function integrateFrame({ recipe, frame, device }: FrameRequest, sectors: number | null): Promise<Pattern> {
  const prepared = await preparer.prepare(recipe);
  const matrix = await matrices[sectors === null ? 'pattern' : 'unwrapped'].get(prepared, sectors);
  await requireDevice(device);
  return integrateFrames({ prepared, matrix, devices: [{ id: device }] }, planOfFrame(prepared.series, frame));
}

async function waterfallOf(
  { recipe, device, file }: { recipe: Recipe; device: string; file?: string },
  job: JobOptions,
): Promise<Waterfall> {
  const prepared = await preparer.prepare(recipe);
  const needsSectors = file !== undefined && recipe.integration.azimuthBins !== null;
  const matrix = await (needsSectors ? makeMatrix(prepared) : matrices.pattern.get(prepared, null));
  const devices = await devicesWithIds(device);
  return (await integrateSeries({ ...job, prepared, matrix, devices }, file)).waterfall;
}

export const integrationHandlers: EngineHandlers<typeof integrationCalls> = {
  integrateFrame: (request) => integrateFrame(request, null),
  unwrapFrame: (request) => integrateFrame(request, request.sectors),
  integrateSeries: waterfallOf,
  writeIntegrated: waterfallOf,

  async writePattern(request) {
    const pattern = await integrateFrame(request, null);
    return writePattern(request, await preparer.prepare(request.recipe), request.frame, pattern);
  },
};
