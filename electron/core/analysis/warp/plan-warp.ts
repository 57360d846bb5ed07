import { warning, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import { kernelTaps } from '../../../model/recipe/warp.ts';
import type { WarpSummary } from '../../../model/summaries/warp.ts';
import { native } from '../../base/native/addon.ts';
import type { WarpTable } from '../../base/native/correction.ts';
import type { Hdf5Dataset } from '../../base/native/file-types.ts';
import { runNative, type Control } from '../../base/native/run-native.ts';
import type { Prepared } from '../../correct/preparer.ts';
import { formatPoni } from '../../instrument/files/poni-writer.ts';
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

function noticesAbout({ warp, solidAngle, geometry }: Recipe, positionError: number, hasData: boolean): Notice[] {
  return [
    !hasData &&
      warning(
        'no-valid-pixels',
        `The ${warp.kernel} kernel leaves the image at every pixel, so the warped frames hold no value.`,
      ),
    positionError > notablePositionError &&
      warning(
        'warp-limited',
        `A grid pitch of ${warp.gridPitch} puts source positions up to ${positionError.toPrecision(2)} px off. A pitch of 1 is exact.`,
      ),
    solidAngle.enabled &&
      warp.keepFlux &&
      !warp.shift &&
      warning(
        'counted-twice',
        'The solid angle already allows for the area of each pixel, so keeping the flux counts it twice.',
        { setting: 'keepFlux' },
      ),
    geometry?.detector.parallax &&
      warp.project &&
      !warp.shift &&
      warning('warp-limited', 'The warp does not correct parallax, and the projected geometry cannot hold it.'),
  ].filter((notice) => typeof notice === 'object');
}

/** Works out where each pixel of the warped frames comes from, whether or not the recipe's warp is switched on. */
export async function planWarp(prepared: Prepared, { signal }: Control = {}): Promise<PlannedWarp> {
  const { kernel, flagKernel, gridPitch, keepFlux } = prepared.recipe.warp;
  const { mapping, names, geometry } = mappingOf(prepared);
  const taps = kernel === 'area' ? 0 : kernelTaps[kernel];
  const made = await runNative(native.makeWarpTable, { mapping, taps, gridPitch, keepFlux }, { signal });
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
      notices: noticesAbout(prepared.recipe, largestPositionError, pixelsWithData > 0),
    },
  };
}
