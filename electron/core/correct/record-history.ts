// What a job writes beside its frames, for the next one to go on from.
import type { Geometry } from '../../model/geometry/geometry.ts';
import type { Notice } from '../../model/notice.ts';
import type { Header } from '../../model/series.ts';
import type { Hdf5Dataset } from '../base/native/file-types.ts';
import { meanOf } from '../base/numbers.ts';
import { at, imageOf } from '../base/typical.ts';
import { historyDataset, historyPlanes, partsOf, type History, type HistoryPlane } from '../frames/formats/history.ts';
import { extremesOf } from '../frames/series/file-facts.ts';
import { headerOfFrames, knownFrames, shapeOf } from '../frames/series/series.ts';
import { assemblePlane } from '../instrument/jungfrau-assembly.ts';
import { fingerprintOf } from './corrections/chain.ts';
import { flattenMask } from './painting/compose.ts';
import type { Prepared } from './prepared.ts';
import type { EarlierPlanes } from './history/earlier-maps.ts';

export interface Treatment {
  /** The values are the raw counts. */
  isRaw?: boolean;
  /** The frames were warped, and this is their geometry now. */
  warped?: { geometry: Geometry | null; covarianceFactor: number };
}

/** A doubt about the values or the geometry holds for all that is made from them. */
export function lasting({ notices }: Pick<Prepared, 'notices'>): Notice[] {
  return notices.flatMap((notice): Notice | [] => {
    const { code, severity, text } = notice;
    // Only a job that needs the geometry has to stop for frames of several positions.
    if (code === 'detector-moved') return { code, severity: 'conflict', text };
    const isDoubt = severity === 'conflict' || ['doubtful', 'out-of-date', 'exposure-varies'].includes(code);
    if (!isDoubt) return [];
    const isCarried = text.startsWith(carriedStart);
    return {
      code: code === 'exposure-varies' ? code : 'doubtful',
      severity: 'warning',
      text: isCarried ? text : carriedStart + text,
    };
  });
}
const carriedStart = 'was written with this doubt: ';

function headerAfter(prepared: Prepared, { isRaw, warped }: Treatment): Header {
  const { series, recipe, assembly } = prepared;
  const { saturation, underload, bitDepth, dummy, detector, beamRow, beamColumn, panels, ...always } = headerOfFrames(
    series,
    recipe.series.frames,
  );
  const [shortest, longest] = extremesOf(knownFrames(series, recipe.series.frames).stretches, 'exposure') ?? [];
  if (shortest && longest && longest.value > 1.01 * shortest.value) delete always.exposure;
  const isInPlace = !warped && !assembly;
  return {
    ...always,
    ...(isInPlace && { detector, beamRow, beamColumn, panels }),
    ...(isRaw && { saturation, underload, bitDepth, dummy }),
  };
}

/** The mean of the frames' scales. */
function usualScaleOf({ corrections }: Prepared): number {
  const scales = corrections.flatMap(({ effect }) =>
    'scales' in effect ? [effect.scales.filter(Number.isFinite)] : [],
  );
  return scales.reduce((product, each) => product * meanOf([...each], Math.abs), 1);
}

export function historyOf(prepared: Prepared, treatment: Treatment = {}): History {
  const { series, recipe, corrections, assembly, noise, holdsArea } = prepared;
  const { isRaw = false, warped } = treatment;
  const added = corrections.map(({ key, effect, needs }) => ({
    key,
    recipe: partsOf(recipe, key, ...(needs.includes('geometry') ? (['geometry'] as const) : [])),
    fingerprint: fingerprintOf(effect),
  }));
  const earlier = series.history;
  const kept = (earlier?.corrections ?? []).filter(({ key }) => isRaw || !added.some((each) => each.key === key));
  const placed = partsOf(recipe, 'noise', ...(warped || assembly ? [] : (['geometry', 'distortion'] as const)));
  const rules = isRaw ? {} : { dummy: recipe.dummy, saturation: recipe.saturation };
  return {
    corrections: isRaw ? kept : [...kept, ...added],
    recipe: {
      ...placed,
      ...rules,
      ...(earlier &&
        !isRaw &&
        earlier.corrections.length > 0 && { dummy: earlier.recipe.dummy, saturation: earlier.recipe.saturation }),
      ...(warped && { geometry: warped.geometry }),
    },
    warpedFrom: warped
      ? recipe.warp.inverse
        ? undefined
        : partsOf(recipe, 'geometry', 'distortion', 'warp')
      : earlier?.warpedFrom,
    holdsArea: holdsArea && !isRaw,
    oneCount: noise.oneCount * usualScaleOf(prepared),
    covarianceFactor: (earlier?.covarianceFactor ?? 1) * (warped?.covarianceFactor ?? 1),
    header: headerAfter(prepared, treatment),
    notices: lasting(prepared),
  };
}

/** The earlier job's planes with this one's maps folded in. */
export function planesOf(prepared: Prepared): EarlierPlanes {
  const { corrections, earlierPlanes: earlier, maps } = prepared;
  const pixels = maps.mask.length;
  const divisors = corrections.flatMap(({ effect }) => ('divisor' in effect ? effect.divisor : []));
  const planes = { ...earlier };
  const added = (sum: Float32Array | undefined, more: (pixel: number) => number): Float32Array =>
    imageOf(pixels, (pixel) => (sum?.[pixel] ?? 0) + more(pixel));
  for (const { values, variance } of divisors) {
    planes.divisor = planes.divisor?.map((product, pixel) => product * at(values, pixel)) ?? values;
    if (variance) planes.divisorVariance = added(planes.divisorVariance, (i) => at(variance, i) / at(values, i) ** 2);
  }
  const [variance] = corrections.flatMap(({ effect }) => ('offset' in effect ? (effect.offset.variance ?? []) : []));
  if (variance)
    planes.offsetVariance = earlier.offsetVariance ? added(earlier.offsetVariance, (i) => at(variance, i)) : variance;
  const [taken] = corrections.flatMap(({ effect }) => ('background' in effect ? effect : []));
  const ofDark = usualScaleOf(prepared) - (taken ? taken.scale * taken.darkWeight : 0);
  if (ofDark !== 1) planes.offsetVariance &&= planes.offsetVariance.map((each) => each * ofDark ** 2);
  if (taken) {
    // The plane is from before an earlier job's division.
    const ofBackground = (i: number): number =>
      (taken.scale * (earlier.divisor?.[i] ?? 1)) ** 2 * at(taken.background.variance, i);
    planes.offsetVariance = added(planes.offsetVariance, ofBackground);
  }
  return planes;
}

/** The mask goes where any NeXus program looks for it. Warped frames have other pixels, so they get no planes. */
export function recordDatasets(
  prepared: Prepared,
  treatment: Treatment = {},
  history = historyOf(prepared, treatment),
): Hdf5Dataset[] {
  const { series, maps, assembly } = prepared;
  if (treatment.warped) return [historyDataset(history)];
  const shape = assembly?.shape ?? shapeOf(series);
  const planes = Object.entries(treatment.isRaw ? {} : planesOf(prepared)).map(([plane, values]): Hdf5Dataset => ({
    ...{ path: historyPlanes[plane as HistoryPlane], dtype: 'float32', shape },
    data: assembly ? assemblePlane(values, assembly, plane === 'offsetVariance' ? 1 : 0) : values,
  }));
  const mask: Hdf5Dataset[] =
    !assembly && maps.mask.some(Boolean)
      ? [{ path: '/entry/instrument/detector/pixel_mask', dtype: 'uint8', shape, data: flattenMask(maps.mask) }]
      : [];
  return [historyDataset(history), ...planes, ...mask];
}
