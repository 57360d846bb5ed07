import type { Device } from '../../contract/devices.ts';
import { FiducialError } from '../../contract/errors.ts';
import type { GridMeasurement, GridScale } from '../../contract/hole-grid.ts';
import type { Recipe } from '../../contract/recipe.ts';
import { correctionOf } from '../correction/request.ts';
import { native } from '../native/module.ts';
import { runJob, type JobOptions } from '../native/run-job.ts';
import type { Prepared, Preparer } from '../recipe/preparer.ts';
import { planOfFrame, selectFrames } from '../series/series.ts';
import { measureGrid, type KnownScale } from './measure-grid.ts';

type DeviceJob = JobOptions & { devices: Device[] };

/** The dark, the flat and the mask count. What presumes the pixels' places does not. */
function withoutPlaces(recipe: Recipe): Recipe {
  const off = <T>(setting: T): T => ({ ...setting, enabled: false });
  const { distortion, beamPath, solidAngle, polarization } = recipe;
  return {
    ...recipe,
    geometry: null,
    distortion: off(distortion),
    beamPath: off(beamPath),
    solidAngle: off(solidAngle),
    polarization: off(polarization),
  };
}

async function meanImage(prepared: Prepared, job: DeviceJob): Promise<Float32Array> {
  const { series, recipe } = prepared;
  const { indices } = selectFrames(series, recipe.series.frames);
  const mean = new Float32Array(series.rows * series.columns);
  const value = new Float32Array(mean.length);
  for (const index of indices) {
    const request = { ...correctionOf(prepared, job.devices), plan: planOfFrame(series, index), outputs: { value } };
    await runJob(native.correct, request, { signal: job.signal });
    mean.forEach((sum, i) => (mean[i] = sum + (value[i] ?? NaN) / indices.length));
  }
  return mean;
}

/** A pitch alone decides the pixel size, since a header's is nominal. */
function scaleOf({ holePitch, pixelSize }: GridScale, { series }: Prepared): KnownScale {
  if (pixelSize !== null) return { holePitch, pixelSize: [pixelSize, pixelSize] };
  if (holePitch !== null) return { holePitch, pixelSize };
  const { pixelHeight, pixelWidth } = series.header;
  if (pixelHeight && pixelWidth) return { holePitch, pixelSize: [pixelHeight.value, pixelWidth.value] };
  throw new FiducialError(
    'bad-option',
    `${series.source}: states no pixel size. Give the holes' pitch (--pitch) or the pixel size (--pixel-size).`,
  );
}

/** Measures the distortion from the mean of a series that shows a hole grid. */
export async function measureSeries(
  preparer: Preparer,
  recipe: Recipe,
  scale: GridScale,
  job: DeviceJob,
): Promise<{ prepared: Prepared; measurement: GridMeasurement }> {
  const prepared = await preparer.prepare(withoutPlaces(recipe));
  const { rows, columns, source } = prepared.series;
  const known = scaleOf(scale, prepared);
  const values = await meanImage(prepared, job);
  return { prepared, measurement: await measureGrid({ rows, columns, values }, source, known, job) };
}
