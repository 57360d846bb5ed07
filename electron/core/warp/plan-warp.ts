import type { Recipe } from '../../contract/recipe.ts';
import { kernelTaps } from '../../contract/recipe/warp.ts';
import type { WarpSummary } from '../../contract/warp.ts';
import { formatPoni } from '../formats/poni-writer.ts';
import type { Hdf5Dataset } from '../native/file-types.ts';
import { runJob, type JobOptions } from '../native/run-job.ts';
import type { WarpTable } from '../native/correction.ts';
import { warpFunctions } from '../native/warp.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { mappingOf } from './mapping.ts';

/** In pixels. */
const notablePositionError = 0.05;

export interface PlannedWarp {
  /** For the `warp` of a correction request. */
  table: WarpTable;
  summary: WarpSummary;
  /** For the output file: the geometry of the warped images, as the text of a PONI. */
  datasets: Hdf5Dataset[];
}

function warningsOf({ warp, solidAngle, geometry }: Recipe, positionError: number, hasData: boolean): string[] {
  return [
    !hasData && `The ${warp.kernel} kernel leaves the image at every pixel, so the warped frames hold no value.`,
    positionError > notablePositionError &&
      `A grid pitch of ${warp.gridPitch} puts source positions up to ${positionError.toPrecision(2)} px off. A pitch of 1 is exact.`,
    solidAngle.enabled &&
      warp.keepFlux &&
      !warp.shift &&
      'The solid angle already allows for the area of each pixel, so keeping the flux counts it twice (see --no-keep-flux).',
    geometry?.parallax &&
      warp.project &&
      !warp.shift &&
      'The warp does not correct parallax, and the projected geometry cannot hold it.',
  ].filter((warning) => typeof warning === 'string');
}

/** Works out where each pixel of the warped frames comes from, whether or not the recipe's warp is switched on. */
export async function planWarp(prepared: Prepared, { signal }: JobOptions = {}): Promise<PlannedWarp> {
  const { kernel, flagKernel, gridPitch, keepFlux } = prepared.recipe.warp;
  const { mapping, names, geometry } = mappingOf(prepared);
  const taps = kernel === 'area' ? 0 : kernelTaps[kernel];
  const made = await runJob(warpFunctions.makeWarpTable, { mapping, taps, gridPitch, keepFlux }, { signal });
  const { largestPositionError, pixelsWithData, ...arrays } = made;
  return {
    table: { ...arrays, taps, flagTaps: Math.min(kernelTaps[flagKernel], taps) },
    datasets: geometry
      ? [{ path: '/entry/process/warped_poni', text: formatPoni(geometry, [mapping.rows, mapping.columns]) }]
      : [],
    summary: {
      kernel,
      mappings: names,
      gridPitch,
      maxPositionErrorPixels: largestPositionError,
      pixelsWithoutData: mapping.rows * mapping.columns - pixelsWithData,
      geometry,
      warnings: warningsOf(prepared.recipe, largestPositionError, pixelsWithData > 0),
    },
  };
}
