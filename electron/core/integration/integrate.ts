import type { Pattern, Waterfall } from '../../contract/calls/integration.ts';
import type { Device } from '../../contract/devices.ts';
import { correctionOf } from '../correction/request.ts';
import { publish } from '../files/publish.ts';
import type { FramePlan } from '../native/file-types.ts';
import { integrationKernels, type IntegrationRequest, type IntegrationResult } from '../native/integration.ts';
import { runJob, type JobOptions } from '../native/run-job.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { selectFrames } from '../series/series.ts';
import { integratedContents, integratedPaths } from './integrated-file.ts';
import type { Matrix } from './matrix.ts';

export interface IntegrationJob extends JobOptions {
  prepared: Prepared;
  matrix: Matrix;
  devices: Pick<Device, 'id'>[];
}

const mostWaterfallRows = 1000;
const mostWaterfallValues = 2 ** 22;

const framesIn = ({ runs }: FramePlan): number => runs.reduce((sum, { count }) => sum + count, 0);

function run(
  job: IntegrationJob,
  request: Pick<IntegrationRequest, 'plan' | 'outputs' | 'hdf5' | 'overview'>,
): Promise<IntegrationResult> {
  const { prepared, matrix, devices } = job;
  const { clip } = prepared.recipe.integration;
  const settings = { matrix: matrix.handle, clip: clip.enabled ? clip.sigma : undefined };
  return runJob(
    integrationKernels.integrate,
    { ...correctionOf(prepared, devices), ...settings, ...request },
    { ...job, frames: framesIn(request.plan) },
  );
}

/** Integrates into memory, with the plan's frames one after another in each array. */
export async function integrateFrames(job: IntegrationJob, plan: FramePlan): Promise<Pattern & IntegrationResult> {
  const { bins, azimuthBins, range, azimuthRange } = job.matrix;
  const room = (): Float32Array<ArrayBuffer> => new Float32Array(framesIn(plan) * bins * (azimuthBins ?? 1));
  const outputs = { intensity: room(), sigma: room(), count: room() };
  return { range, azimuthRange, ...outputs, ...(await run(job, { plan, outputs })) };
}

export interface IntegratedSeries {
  waterfall: Waterfall;
  missingFrames: number[];
  emptyBins: number;
}

/** Streams the recipe's frames into a waterfall of bounded size, and into an HDF5 file if one is named. */
export async function integrateSeries(job: IntegrationJob, file?: string): Promise<IntegratedSeries> {
  const { prepared, matrix } = job;
  const { plan, indices, missing } = selectFrames(prepared.series, prepared.recipe.series.frames);
  const [firstFrame = 0, lastFrame = 0] = [indices[0], indices.at(-1)];
  const span = lastFrame - firstFrame + 1;
  const framesPerRow = Math.ceil(span / Math.min(mostWaterfallRows, Math.floor(mostWaterfallValues / matrix.bins)));
  const overview = {
    rowOfFrame: Uint32Array.from(indices, (index) => Math.floor((index - firstFrame) / framesPerRow)),
    intensity: new Float32Array(Math.ceil(span / framesPerRow) * matrix.bins),
  };

  let result = { emptyBins: 0, emptyFrames: 0 };
  const write = async (temporary?: string): Promise<void> => {
    const hdf5 = temporary === undefined ? undefined : integratedContents(temporary, prepared, matrix, indices);
    result = await run(job, { plan, overview, hdf5, outputs: hdf5 ? integratedPaths : {} });
  };
  if (file === undefined) await write();
  else await publish([{ path: file, write }], { overwrite: true, inputs: prepared.files });

  const warnings = [
    missing.length > 0 && `${missing.length} frames have no data and were left out.`,
    result.emptyFrames > 0 &&
      `${result.emptyFrames} of ${indices.length} frames have no valid pixel in the range, so all their bins are empty.`,
  ].filter((warning) => typeof warning === 'string');
  const { intensity } = overview;
  return {
    waterfall: { range: matrix.range, firstFrame, framesPerRow, intensity, frames: indices.length, warnings },
    missingFrames: missing,
    emptyBins: result.emptyBins,
  };
}
