import { conflict, warning, type Notice } from '../../../model/notice.ts';
import { kernelTaps } from '../../../model/recipe/warp.ts';
import type { WarpSummary } from '../../../model/summaries/warp.ts';
import { native } from '../../base/native/addon.ts';
import type { WarpTable } from '../../base/native/correction.ts';
import type { Hdf5Dataset } from '../../base/native/file-types.ts';
import { runNative, type Control } from '../../base/native/run-native.ts';
import type { Prepared } from '../../correct/prepared.ts';
import { shapeOf } from '../../frames/series/series.ts';
import { formatPoni } from '../../instrument/files/poni-writer.ts';
import { solidAngleMap } from '../../instrument/placement/angle-maps.ts';
import { mappingOf } from './mapping.ts';

/** In pixels. */
const notablePositionError = 0.05;

export interface PlannedWarp {
  /** For the `warp` of a correction request. */
  table: WarpTable;
  summary: WarpSummary;
  /** For the output file: the geometry of the warped images, as the text of a PONI. */
  datasets: Hdf5Dataset[];
  /** See native/warp/table.hpp. */
  covarianceFactor: number;
  /** Divides the frames before the warp. */
  divisor?: Float32Array;
}

export function withWarpsMaps(prepared: Prepared, { divisor }: PlannedWarp): Prepared {
  const { maps } = prepared;
  return divisor
    ? { ...prepared, maps: { ...maps, divisors: [...(maps.divisors ?? []), { values: divisor }] } }
    : prepared;
}

const hasSolidAngle = ({ recipe, series }: Prepared): boolean =>
  recipe.solidAngle.enabled || (series.history?.corrections.some(({ key }) => key === 'solidAngle') ?? false);

/** A pixel's area counts once. The solid angle allows for all of it, and a flat for the distortion's part. */
function fluxRule(prepared: Prepared): { keepFlux: boolean; divisor?: Float32Array } {
  const { recipe, series, distortion, holdsArea } = prepared;
  const { warp, geometry } = recipe;
  if (warp.keepFlux !== null) return { keepFlux: warp.keepFlux };
  if (hasSolidAngle(prepared)) return { keepFlux: false };
  if (!holdsArea || !distortion || warp.shift) return { keepFlux: true };
  if (!warp.project || warp.inverse || !geometry) return { keepFlux: false };
  // The projection's part is still to count, so the flat's is put back first.
  const [even, real] = [false, true].map((withArea) =>
    solidAngleMap(geometry, shapeOf(series), false, distortion, { withArea, withSizes: true }),
  );
  return { keepFlux: true, divisor: even?.map((value, pixel) => value / (real?.[pixel] ?? NaN)) };
}

function noticesAbout(prepared: Prepared, positionError: number, hasData: boolean): Notice[] {
  const { warp, geometry } = prepared.recipe;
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
    hasSolidAngle(prepared) &&
      warp.keepFlux === true &&
      !warp.shift &&
      warning(
        'counted-twice',
        'The solid angle already allows for the area of each pixel, so keeping the flux counts it twice.',
        { setting: 'keepFlux' },
      ),
    geometry?.detector.parallax &&
      warp.project &&
      !warp.shift &&
      conflict(
        'warp-limited',
        'The geometry has parallax, which the projection neither corrects nor can hold. Do without one of them.',
        { setting: 'warp' },
      ),
  ].filter((notice) => typeof notice === 'object');
}

/** Works out where each pixel of the warped frames comes from, whether or not the recipe's warp is switched on. */
export async function planWarp(prepared: Prepared, { signal }: Control = {}): Promise<PlannedWarp> {
  const { kernel, flagKernel, gridPitch } = prepared.recipe.warp;
  const { keepFlux, divisor } = fluxRule(prepared);
  const { mapping, names, geometry } = mappingOf(prepared);
  const taps = kernel === 'area' ? 0 : kernelTaps[kernel];
  const made = await runNative(native.makeWarpTable, { mapping, taps, gridPitch, keepFlux }, { signal });
  const { largestPositionError, pixelsWithData, covarianceFactor, ...arrays } = made;
  return {
    divisor,
    covarianceFactor,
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
      notices: noticesAbout(prepared, largestPositionError, pixelsWithData > 0),
    },
  };
}
