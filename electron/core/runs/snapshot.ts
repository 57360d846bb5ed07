import { deflateSync, inflateSync } from 'node:zlib';
import { FiducialError } from '../../contract/errors.ts';
import type { Snapshot } from '../../contract/runs.ts';
import type { Calibration } from '../exports/pyfai.ts';
import { fingerprint } from '../files/inputs.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { shapeOf } from '../series/series.ts';
import { detectorName, firstFrameStatistics } from '../series/survey.ts';

export async function takeSnapshot({ recipe, series, survey, validity, maps, files }: Prepared): Promise<Snapshot> {
  return {
    recipe,
    series: series.name,
    detector: detectorName(series, survey) ?? null,
    simulated: series.simulated,
    shape: shapeOf(series),
    packedMask: deflateSync(maps.mask),
    unmaskedErrors: (await firstFrameStatistics(series, validity, maps.mask))?.error ?? 0,
    inputs: files.map(fingerprint),
  };
}

export function calibrationOf({ recipe, shape, packedMask, unmaskedErrors, simulated }: Snapshot): Calibration {
  const pixels = shape[0] * shape[1];
  let mask: Uint8Array | undefined;
  try {
    mask = inflateSync(packedMask, { maxOutputLength: pixels });
  } catch {
    mask = undefined;
  }
  if (mask?.length !== pixels) throw new FiducialError('store-unusable', "The run's stored mask is damaged.");
  return { shape, geometry: recipe.geometry, mask, recipe, unmaskedErrors, simulated };
}
