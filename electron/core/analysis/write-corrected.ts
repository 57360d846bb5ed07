import type { Device } from '../../model/devices.ts';
import { FiducialError } from '../../model/errors.ts';
import { geometryOf } from '../../model/geometry/poni.ts';
import type { FrameStatistics } from '../../model/series.ts';
import { native } from '../base/native/addon.ts';
import type { CorrectionRequest } from '../base/native/correction.ts';
import { runNative } from '../base/native/run-native.ts';
import { recordDatasets, type Treatment } from '../correct/record-history.ts';
import type { Prepared } from '../correct/prepared.ts';
import { correctionOf } from '../correct/request.ts';
import { frameDatasets, nexusContents, provenance, type EntryDataset } from '../frames/nexus-output.ts';
import { planOfFrames, selectFrames, shapeOf } from '../frames/series/series.ts';
import { frameByFrame, type Divisible } from '../parts/course.ts';
import { guessSeconds, slownessOf, type FrameWork } from '../parts/guess-seconds.ts';
import { writeStack, type StackOutput } from '../parts/stack.ts';
import { intensityUnitOf } from './integration/integrated-file.ts';
import { withWarpsMaps, type PlannedWarp } from './warp/plan-warp.ts';

const planes = {
  counts: { path: '/entry/data/data', dtype: 'int32' },
  value: { path: '/entry/data/data', dtype: 'float32' },
  variance: { path: '/entry/data/variance', dtype: 'float32' },
  flags: { path: '/entry/data/flags', dtype: 'uint8' },
} as const;
export type CorrectedImage = keyof typeof planes;

interface CorrectedOutput extends StackOutput {
  /** `counts` or `value`, with any of the others. */
  planes: CorrectedImage[];
  devices: Device[];
  warp?: PlannedWarp;
  compress?: boolean;
}

export interface CorrectedSeries {
  frames: ({ index: number } & FrameStatistics)[];
  missingFrames: number[];
}

export function requireOneMove({ assembly }: Prepared, warp?: PlannedWarp): void {
  if (!assembly || !warp) return;
  throw new FiducialError(
    'bad-option',
    'JUNGFRAU modules cannot be both assembled and warped. Assemble them first, and warp the result.',
  );
}

export function treatmentOf(isRaw: boolean, warp?: PlannedWarp): Treatment {
  const ideal = warp?.summary.geometry;
  return {
    isRaw,
    warped: warp && { geometry: ideal ? geometryOf(ideal) : null, covarianceFactor: warp.covarianceFactor },
  };
}

export function frameWork(
  prepared: Prepared,
  indices: number[],
  { devices, warp }: Pick<CorrectedOutput, 'devices' | 'warp'>,
  written: Omit<FrameWork, 'frames'>,
): Divisible {
  const work = { ...written, frames: indices.length, slowness: warp ? slownessOf.warp : 1 };
  return { prepared, ...frameByFrame(indices), seconds: guessSeconds(prepared.series, devices, work) };
}

/** Streams the recipe's frames into an HDF5 file. Frames without data are left out, never filled in. */
export async function writeCorrected(prepared: Prepared, output: CorrectedOutput): Promise<CorrectedSeries> {
  const { series, recipe, assembly } = prepared;
  requireOneMove(prepared, output.warp);
  const { plan, indices, missing } = selectFrames(series, recipe.series.frames);
  const withMaps = output.warp ? withWarpsMaps(prepared, output.warp) : prepared;
  const shape = [indices.length, ...(assembly?.shape ?? shapeOf(series))];
  const datasets: EntryDataset[] = [
    ...output.planes.map((plane) => ({
      ...{ ...planes[plane], shape, compress: output.compress },
      units: plane === 'value' ? intensityUnitOf(prepared) : undefined,
    })),
    ...frameDatasets(
      series,
      indices.map((index) => [index]),
      prepared.frameValues(),
    ),
    ...provenance(recipe, prepared.notices),
    ...recordDatasets(prepared, treatmentOf(output.planes.includes('counts'), output.warp)),
    ...(output.warp?.datasets ?? []),
  ];
  const outputs: CorrectionRequest['outputs'] = {};
  for (const plane of output.planes) outputs[plane] = planes[plane].path;

  const bytesInPixel = output.planes.reduce((sum, plane) => sum + (plane === 'flags' ? 1 : 4), 0);
  const bytesWritten = shape.reduce((all, length) => all * length, bytesInPixel);
  const parts = await writeStack(
    output,
    frameWork(prepared, indices, output, { bytesWritten, compress: output.compress }),
    (file) => nexusContents({ file, datasets, signal: 'data', simulated: series.simulated }),
    async (span, hdf5) => {
      const frames = indices.slice(span.start, span.end);
      const request = {
        ...correctionOf(withMaps, output.devices, frames),
        plan: frames.length === indices.length ? plan : planOfFrames(series, frames),
        ...{ outputs, hdf5, assembly, warp: output.warp?.table },
      };
      return (await runNative(native.correct, request, span)).statistics;
    },
  );
  const statistics = parts.flat();
  return { frames: statistics.map((frame, i) => ({ index: indices[i] ?? i, ...frame })), missingFrames: missing };
}
