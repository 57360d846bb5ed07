import type { Open, WindowJob } from '../../contract/calls/call.ts';
import type { integrationCalls, Pattern, Waterfall } from '../../contract/calls/integration.ts';
import type { FrameRequest } from '../../contract/view.ts';
import { integrateFrames } from '../../core/analysis/integration/integrate.ts';
import { MatrixCache } from '../../core/analysis/integration/matrix.ts';
import type { Control } from '../../core/base/native/run-native.ts';
import { inputsToFollow } from '../../core/frames/series/follow.ts';
import { planOfFrame } from '../../core/frames/series/series.ts';
import { listedValues } from '../../core/frames/values/frame-values.ts';
import type { Following } from '../../core/jobs/job.ts';
import { requireAllowed } from '../../model/errors.ts';
import type { PatternFormat } from '../../model/jobs.ts';
import type { Notice } from '../../model/notice.ts';
import type { Result } from '../../model/results/result.ts';
import { destinationOf, perform, preparer, requireDevice, type EngineHandlers } from './context.ts';

const matrices = { pattern: new MatrixCache(), unwrapped: new MatrixCache() };

async function integrateFrame({ recipe, frame, device }: FrameRequest, sectors: number | null): Promise<Pattern> {
  const prepared = await preparer.prepare(recipe, { forPatterns: true, frame });
  requireAllowed(prepared.notices, [], recipe.allowed);
  const matrix = await matrices[sectors === null ? 'pattern' : 'unwrapped'].get(prepared, sectors);
  await requireDevice(device);
  return integrateFrames({ prepared, matrix, devices: [{ id: device }] }, planOfFrame(prepared.series, frame), [frame]);
}

/** The series that is being followed, of which the window has at most one. */
let followed: { stop: AbortController; waterfall?: () => Waterfall; isNew?: boolean } | undefined;

function startFollowing(): Following {
  const own: typeof followed = (followed = { stop: new AbortController() });
  const onWaterfall: Following['onWaterfall'] = (waterfall) => Object.assign(own, { waterfall, isNew: true });
  return { quietSeconds: Infinity, stop: own.stop.signal, onWaterfall };
}

async function integrateAll(
  {
    file,
    open,
    follows,
    format,
    ...request
  }: WindowJob & { file?: string; open?: Open; follows?: boolean; format?: PatternFormat },
  control: Control,
): Promise<{ result: Result; notices: Notice[]; waterfall: Waterfall }> {
  const into =
    file === undefined
      ? { params: { format: 'waterfall' } as const }
      : { params: { format }, out: destinationOf(file, open) };
  const { recipe } = request.work;
  const series = { ...recipe.series, files: follows ? inputsToFollow(recipe.series.files) : recipe.series.files };
  const work = { ...request.work, recipe: { ...recipe, series } };
  try {
    const job = { job: 'integrate', ...into, follow: follows ? startFollowing() : undefined } as const;
    const { result, notices, answer } = await perform({ ...request, work }, job, control);
    return { result, notices, waterfall: answer.waterfall };
  } finally {
    followed = undefined;
  }
}

export const integrationHandlers: EngineHandlers<typeof integrationCalls> = {
  integrateFrame: (request) => integrateFrame(request, null),
  unwrapFrame: (request) => integrateFrame(request, request.sectors),
  integrateSeries: integrateAll,
  writeIntegrated: integrateAll,
  stopFollowing: () => void followed?.stop.abort(),

  growingWaterfall() {
    if (!followed?.isNew) return null;
    followed.isNew = false;
    return followed.waterfall?.() ?? null;
  },

  async frameValues(recipe) {
    const { series } = await preparer.open(recipe.series);
    const values = listedValues({ series, inputs: recipe.series.files, table: await preparer.tableOf(series, recipe) });
    return values.map((value) => ({ ...value, values: value.values.slice() }));
  },

  async writePattern({ work, devices, frame, format, file, open }, control) {
    const { recipe } = work;
    const one = {
      ...recipe,
      integration: {
        ...recipe.integration,
        azimuthBins: null,
        combine: null,
        grazing: { ...recipe.integration.grazing, bins: null },
      },
    };
    const request = { job: 'integrate', params: { format, frame }, out: destinationOf(file, open) } as const;
    return (await perform({ work: { ...work, recipe: one }, devices }, request, control)).notices;
  },
};
