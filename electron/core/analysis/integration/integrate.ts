import type { Pattern, Waterfall } from '../../../contract/calls/integration.ts';
import type { Device } from '../../../model/devices.ts';
import { noticesOf, warning, type Notice } from '../../../model/notice.ts';
import type { Publish } from '../../base/files/publish.ts';
import { native } from '../../base/native/addon.ts';
import type { PixelMap } from '../../base/native/correction.ts';
import type { FramePlan, Hdf5Contents } from '../../base/native/file-types.ts';
import type { IntegrationRequest, IntegrationResult, SharedError } from '../../base/native/integration.ts';
import { runNative, type Control } from '../../base/native/run-native.ts';
import type { Prepared } from '../../correct/prepared.ts';
import { correctionOf } from '../../correct/request.ts';
import { planOfFrames, selectFrames } from '../../frames/series/series.ts';
import type { Parts, Span } from '../../parts/course.ts';
import { writeStack } from '../../parts/stack.ts';
import { gapsOfAll, gapsOfPart, patternWork, type PartGaps } from './division.ts';
import { groupsOfFrames, type Group } from './groups.ts';
import { integratedContents, integratedPaths } from './integrated-file.ts';
import { cellsOf, type Matrix } from './matrix.ts';

export interface IntegrationJob extends Control {
  prepared: Prepared;
  matrix: Matrix;
  devices: (Pick<Device, 'id'> & Partial<Device>)[];
  publish?: Publish;
  parts?: Parts;
}

/** Patterns one after another in each array. */
export type Patterns = Pattern & IntegrationResult;

/** The share of a bin's pixels that may be left out as saturated. */
const mostSaturated = 0.01;
const mostWaterfallRows = 1000;
const mostWaterfallValues = 2 ** 22;
const largestFloat = 3.4e38;

export const waterfallRowsFor = ({ bins }: Matrix): number =>
  Math.min(mostWaterfallRows, Math.floor(mostWaterfallValues / bins));

const framesIn = ({ stretches }: FramePlan): number => stretches.reduce((sum, { count }) => sum + count, 0);

function handleOf({ handle }: Matrix): object {
  if (!handle) throw new Error('A detector that moves is integrated one position at a time.');
  return handle;
}

/** What a map's error adds to the variance of each bin's signal. Where the scatter tells the variance, it does here too. */
async function variancesOf({ prepared, matrix }: IntegrationJob, map: Required<PixelMap>): Promise<Float32Array> {
  const { rows, columns } = prepared.series;
  const planOf = (frames: Float32Array): FramePlan => ({
    ...{ dtype: 'float32', rows, columns },
    stretches: [{ file: '', source: { kind: 'memory', frames }, first: 0, count: 1 }],
  });
  const { mask, divisors, earlierDivisor } = prepared.maps;
  const signalVariance = new Float32Array(cellsOf(matrix));
  await runNative(native.integrate, {
    ...{ plan: planOf(map.values), storedVariance: planOf(map.variance), devices: [{}], matrix: handleOf(matrix) },
    maps: { mask, earlierDivisor, divisors: divisors?.map(({ values }) => ({ values })) },
    validity: { errorRanges: [], validLow: -largestFloat, validHigh: largestFloat },
    noise: { model: 'poisson', gain: 0, readNoise: 0 },
    ...{ oneCount: 0, mostSaturated: 1, covarianceFactor: 1, outputs: { signalVariance } },
  });
  return signalVariance;
}

/** The errors of the background and of the dark, which are the same in every frame of a group. */
async function sharedErrorsOf(
  job: IntegrationJob,
  frames: number,
  subtractions?: Float32Array,
): Promise<SharedError[]> {
  const { maps, noise } = job.prepared;
  const sharesOf = (part: number): Float32Array =>
    Float32Array.from({ length: frames }, (_, frame) => subtractions?.[2 * frame + part] ?? 1);
  const errors: SharedError[] = [];
  if (maps.background) errors.push({ variances: await variancesOf(job, maps.background), shares: sharesOf(0) });
  const { values, variance } = maps.offset ?? {};
  if (values && variance && noise.settings.model !== 'azimuthal')
    errors.push({ variances: await variancesOf(job, { values, variance }), shares: sharesOf(1) });
  return errors;
}

async function run(
  context: IntegrationJob,
  request: Pick<IntegrationRequest, 'plan' | 'outputs' | 'hdf5' | 'overview' | 'binStates'>,
  frames: number[] | undefined,
  groups?: Group[],
  carried?: Float64Array,
): Promise<IntegrationResult> {
  const { prepared, matrix, devices } = context;
  const { noise, series } = prepared;
  const { clip, combine } = prepared.recipe.integration;
  const correction = correctionOf(prepared, devices, frames);
  const count = framesIn(request.plan);
  const settings = {
    matrix: handleOf(matrix),
    clip: clip.enabled ? clip.sigma : undefined,
    oneCount: noise.oneCount,
    // Shot noise that is worked out from the warped values has lost nothing to the smoothing.
    covarianceFactor:
      noise.isStored || noise.settings.model === 'azimuthal' ? (series.history?.covarianceFactor ?? 1) : 1,
    mostSaturated: prepared.recipe.keepsBiased ? 1 : mostSaturated,
    // A group of one frame is summed as any other, so that its bits do not depend on the groups beside it.
    combine:
      groups && (carried !== undefined || groups.length < count || (combine ?? 1) !== 1)
        ? {
            groupOfFrame: Uint32Array.from(groups.flatMap((group, index) => group.map(() => index))),
            sharedErrors: await sharedErrorsOf(context, count, correction.subtractions),
            carried,
          }
        : undefined,
  };
  return runNative(native.integrate, { ...correction, ...settings, ...request }, { ...context, frames: count });
}

/**
 * Integrates into memory. `frames` are the numbers of the plan's frames in the series, which a scale for each frame
 * needs. Without `groups`, each frame gives a pattern.
 */
export async function integrateFrames(
  context: IntegrationJob,
  plan: FramePlan,
  frames?: number[],
  groups?: Group[],
  carried?: Float64Array,
): Promise<Patterns> {
  const { range, azimuthRange } = context.matrix;
  const room = (): Float32Array<ArrayBuffer> =>
    new Float32Array((groups?.length ?? framesIn(plan)) * cellsOf(context.matrix));
  const outputs = { intensity: room(), sigma: room(), count: room(), saturated: room() };
  return { range, azimuthRange, ...outputs, ...(await run(context, { plan, outputs }, frames, groups, carried)) };
}

/** `carried` has the sums of a lone group's earlier frames, and takes these as well. */
export function integrateAtRest(context: IntegrationJob, groups: Group[], carried?: Float64Array): Promise<Patterns> {
  const frames = groups.flat();
  return integrateFrames(context, planOfFrames(context.prepared.series, frames), frames, groups, carried);
}

export interface IntegratedSeries extends IntegrationResult {
  waterfall: Waterfall;
  missingFrames: number[];
}

export function saturationNotice(
  { saturatedBins: bins, saturatedFrames }: Pick<IntegrationResult, 'saturatedBins' | 'saturatedFrames'>,
  frames: number,
): Notice | false {
  const where = frames > 1 ? ` in ${saturatedFrames} of ${frames} frames` : '';
  const text = `${bins} ${bins === 1 ? 'bin has' : 'bins have'} no value${where}, because over ${100 * mostSaturated}% of the pixels there are saturated.`;
  return bins > 0 && warning('saturated', `${text} Leaving those out would make a peak too low.`);
}

export function gapNotices(result: IntegrationResult, patterns: number, missing: number): Notice[] {
  return noticesOf(
    missing > 0 && warning('frames-missing', `${missing} frames have no data and were left out.`),
    result.emptyFrames > 0 &&
      warning(
        'no-valid-pixels',
        `${result.emptyFrames} of ${patterns} frames have no valid pixel in the range, so all their bins are empty.`,
      ),
    saturationNotice(result, patterns),
  );
}

/** Streams the recipe's frames into a waterfall of bounded size, and into an HDF5 file if one is named. */
export async function integrateSeries(context: IntegrationJob, file?: string): Promise<IntegratedSeries> {
  const { prepared, matrix } = context;
  const { series, integration } = prepared.recipe;
  const { plan, indices, missing } = selectFrames(prepared.series, series.frames);
  const start = series.frames?.start ?? 0;
  const groups = groupsOfFrames(indices, integration.combine, start);
  const [first = 0, lastFrame = 0] = [indices[0], indices.at(-1)];
  const size = integration.combine === 'all' ? lastFrame - start + 1 : (integration.combine ?? 1);
  const firstFrame = first - ((first - start) % size);
  const span = lastFrame - firstFrame + 1;
  const framesPerRow = size * Math.ceil(span / size / waterfallRowsFor(matrix));
  const rows = Uint32Array.from(groups, ([index]) => Math.floor((index - firstFrame) / framesPerRow));
  const intensity = new Float32Array(Math.ceil(span / framesPerRow) * matrix.bins).fill(NaN);

  const fill = async ({ start, end, ...control }: Span, hdf5?: Hdf5Contents): Promise<PartGaps> => {
    const isWhole = end - start === groups.length;
    const own = groups.slice(start, end);
    const frames = isWhole ? indices : own.flat();
    const [firstRow = 0, lastRow = 0] = [rows[start], rows[end - 1]];
    const overview = {
      rowOfFrame: rows.slice(start, end).map((row) => row - firstRow),
      intensity: intensity.subarray(firstRow * matrix.bins, (lastRow + 1) * matrix.bins),
    };
    const binStates = new Uint8Array(cellsOf(matrix));
    const request = {
      plan: isWhole ? plan : planOfFrames(prepared.series, frames),
      ...{ overview, binStates, hdf5, outputs: hdf5 ? integratedPaths : {} },
    };
    return gapsOfPart(await run({ ...context, ...control }, request, frames, own), binStates);
  };
  // No row of the waterfall is shared between two parts.
  const endOfPart = (unit: number): number => rows.lastIndexOf(rows[unit - 1] ?? 0) + 1;
  const result = gapsOfAll(
    file === undefined
      ? [await fill({ start: 0, end: groups.length, signal: context.signal, onProgress: context.onProgress })]
      : await writeStack(
          { ...context, file },
          { ...patternWork(context, groups), endOfPart },
          (temporary) => integratedContents(temporary, prepared, matrix, groups),
          fill,
        ),
  );

  const notices = gapNotices(result, groups.length, missing.length);
  const counts = { frames: indices.length, patterns: groups.length };
  return {
    ...result,
    waterfall: { range: matrix.range, firstFrame, framesPerRow, intensity, ...counts, notices },
    missingFrames: missing,
  };
}
