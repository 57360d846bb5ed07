import { FiducialError } from '../../../model/errors.ts';
import { hasFreePanels } from '../../../model/geometry/detector.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import { integrationLimits, type Integration, type Interval } from '../../../model/recipe/integration.ts';
import { isGrazing, radialUnits, secondBinsOf } from '../../../model/units/radial-units.ts';
import { keyOf, Memo } from '../../base/memo.ts';
import { native } from '../../base/native/addon.ts';
import type { Cover, MatrixRequest } from '../../base/native/integration.ts';
import { runNative } from '../../base/native/run-native.ts';
import type { Prepared, Travel } from '../../correct/prepared.ts';
import { selectFrames, shapeOf } from '../../frames/series/series.ts';
import { placementOf } from '../../instrument/placement/placement.ts';
import { sampleAxesOf } from './sample-axes.ts';
import { stopsOf } from './stops.ts';

/** Which pixels go into which bins, and where the bins lie. */
export interface Matrix {
  /** Absent where the detector moves. `matrixLike` then gives the matrix of each position. */
  handle?: object;
  /** The ranges that all positions share, in native units. */
  shared?: Partial<Cover>;
  bins: number;
  /** Null for a 1D pattern. */
  azimuthBins: number | null;
  /** The outer edges, in the recipe's unit, and in degrees or in the other part of q. */
  range: Interval;
  azimuthRange: Interval;
  isLogarithmic: boolean;
  /** Where they are listed, the second axis has one bin for each. */
  sectors: Interval[];
}

export const cellsOf = ({ bins, azimuthBins }: Matrix): number => bins * (azimuthBins ?? 1);

const degreesPerRadian = 180 / Math.PI;
const scaled = ([low, high]: Interval, factor: number): Interval => [low * factor, high * factor];
const refusal = (message: string): FiducialError => new FiducialError('bad-option', message);

function checkSettings(settings: Integration, azimuthBins: number | null): void {
  const { bins, range, logarithmic, unit, grazing, sectors, azimuthRange } = settings;
  const least = isGrazing(unit) ? -Infinity : 0;
  if (range && !(range[0] >= least && range[0] < range[1])) {
    throw refusal(`The radial range ${range.join(' to ')} must ${least === 0 ? 'start at 0 or above, and ' : ''}rise.`);
  }
  if (logarithmic && (range ? range[0] <= 0 : isGrazing(unit)))
    throw refusal('Logarithmic bins need a range that starts above 0.');
  if (sectors.length > 0 && azimuthRange) throw refusal('Give either a list of sectors or one range of azimuth.');
  if (isGrazing(unit)) {
    if (grazing.incidence === null)
      throw new FiducialError('bad-option', `${unit} needs the angle of incidence.`, { setting: 'incidence' });
    if (sectors.length > 0 || azimuthRange)
      throw refusal(`A cut along ${unit} has no sectors. Give it a range across.`);
    if (grazing.range && !(grazing.range[0] < grazing.range[1]))
      throw refusal(`The range across, ${grazing.range.join(' to ')}, must rise.`);
  }
  if (bins * (azimuthBins ?? 1) > integrationLimits.allBins) {
    throw refusal(
      `${bins} × ${azimuthBins} bins are more than the ${integrationLimits.allBins} that a frame may have.`,
    );
  }
}

/** 170 to -170 is the sector that crosses ±180°. */
function risingSector([from, to]: Interval): Interval {
  const end = to < from ? to + 360 : to;
  if (end > from && end - from <= 360 && Math.abs(from) <= 360) return [from, end];
  throw refusal(
    `The azimuth range ${from}° to ${to}° must start within ±360°, and span more than 0° and at most 360°.`,
  );
}

interface Binning {
  request: MatrixRequest;
  /** The bins, given the ranges that the pixels cover. */
  within: (cover: Cover) => Matrix;
}

/** With `secondBins`, a list of sectors is passed over. */
function binningOf(prepared: Prepared, secondBins: number | null): Binning {
  const { recipe, series, maps, distortion } = prepared;
  const settings = recipe.integration;
  const { unit, bins, range, split, grazing, logarithmic: isLogarithmic } = settings;
  const sectors = secondBins === null ? settings.sectors.map(risingSector) : [];
  const azimuthBins = sectors.length > 0 ? sectors.length : secondBins;
  if (!recipe.geometry)
    throw new FiducialError('bad-option', 'Integration needs a geometry. Give a PONI file.', { setting: 'geometry' });
  const { coordinate, scale } = radialUnits[unit];
  const toUnit = scale(recipe.geometry.beam.wavelength);
  if (Number.isNaN(toUnit)) {
    throw refusal(
      `${recipe.geometry.source}: has no wavelength, which ${unit === 'd_A' ? 'd' : 'q'} needs. Add one, or integrate in 2θ or radius.`,
    );
  }
  if (coordinate === 'radius' && hasFreePanels(recipe.geometry.detector)) {
    throw refusal(
      `${recipe.geometry.source}: has free panels, on which a ring has no one radius. Integrate in 2θ or q.`,
    );
  }
  checkSettings(settings, azimuthBins);
  const [second, toSecond] = isGrazing(unit)
    ? [grazing.range, toUnit]
    : [settings.azimuthRange && risingSector(settings.azimuthRange), degreesPerRadian];

  const request = {
    placement: placementOf(recipe.geometry, shapeOf(series), distortion),
    ...{ mask: maps.mask, coordinate, split, isLogarithmic },
    measuresScatter: recipe.noise.model === 'azimuthal',
    radialBins: bins,
    radialRange: range ? scaled(range, 1 / toUnit) : undefined,
    azimuthBins: azimuthBins ?? 0,
    azimuthRange: second ? scaled(second, 1 / toSecond) : undefined,
    sectorEnds: sectors.flatMap((sector) => scaled(sector, 1 / degreesPerRadian)),
    sampleAxes: isGrazing(unit) ? sampleAxesOf(grazing) : undefined,
  };
  const within = (cover: Cover): Matrix => ({
    ...{ bins, azimuthBins, isLogarithmic, sectors },
    range: range ?? scaled(cover.radialRange, toUnit),
    azimuthRange: second ?? scaled(cover.azimuthRange, toSecond),
  });
  return { request, within };
}

const joined = (a: Interval, b: Interval): Interval => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
const outOfRange = (): FiducialError => refusal('No pixel outside the mask lies in the range to integrate.');

/** Bins that reach as far as the pixels do at any position. */
async function binsOfScan(prepared: Prepared, travel: Travel, secondBins: number | null): Promise<Matrix> {
  const { request, within } = binningOf(prepared, secondBins);
  const isOpen =
    (request.azimuthBins > 0 || request.sampleAxes) && !request.azimuthRange && !request.sectorEnds?.length;
  const stops = stopsOf(travel, selectFrames(prepared.series, prepared.recipe.series.frames).indices);
  let cover: Cover = { radialRange: [Infinity, -Infinity], azimuthRange: [Infinity, -Infinity] };
  for (const [frame] of request.radialRange && !isOpen ? stops.slice(0, 1) : stops) {
    const here = await runNative(native.measureCover, binningOf(await travel.at(frame), secondBins).request);
    cover = {
      radialRange: joined(cover.radialRange, here.radialRange),
      azimuthRange: joined(cover.azimuthRange, here.azimuthRange),
    };
  }
  const radialRange = request.radialRange ?? cover.radialRange;
  if (!(radialRange[0] < radialRange[1])) throw outOfRange();
  return { ...within(cover), shared: { radialRange, ...(isOpen && { azimuthRange: cover.azimuthRange }) } };
}

export async function makeMatrix(
  prepared: Prepared,
  secondBins = secondBinsOf(prepared.recipe.integration),
): Promise<Matrix> {
  if (prepared.travel) return binsOfScan(prepared, prepared.travel, secondBins);
  const { request, within } = binningOf(prepared, secondBins);
  const { handle, ...cover } = await runNative(native.makeMatrix, request);
  if (!handle) throw outOfRange();
  return { ...within(cover), handle };
}

/** The bins of a scan for one of its positions. Undefined if no pixel lies in them there. */
export async function matrixLike(scan: Matrix, prepared: Prepared): Promise<Matrix | undefined> {
  const { request } = binningOf(prepared, scan.sectors.length > 0 ? null : scan.azimuthBins);
  const { handle } = await runNative(native.makeMatrix, { ...request, ...scan.shared });
  return handle && { ...scan, handle };
}

/** A detector sees mostly what lies above a flat sample, so the reverse means that up is taken for down. */
export function horizonNotice({ unit, range, grazing }: Integration, matrix: Matrix): Notice | undefined {
  if (!isGrazing(unit) || range || grazing.range) return undefined;
  const [low, high] = radialUnits[unit].coordinate === 'outOfPlane' ? matrix.range : matrix.azimuthRange;
  if (-low < 2 * high) return undefined;
  const text =
    "Most of the detector lies below the sample's surface, where q out of the plane is negative. The sample may be the other way up.";
  return warning('below-horizon', text, { setting: 'sampleOrientation' });
}

/** Keeps the last matrix, so that another frame or another correction does not make it again. */
export class MatrixCache {
  private readonly memo = new Memo<Matrix>();

  get(prepared: Prepared, azimuthBins: number | null): Promise<Matrix> {
    const { recipe, series, maps, distortion } = prepared;
    const key = keyOf([
      recipe.geometry,
      shapeOf(series),
      { ...recipe.integration, azimuthBins, clip: null, solidAngle: null, combine: null },
      recipe.noise.model === 'azimuthal',
    ]);
    // A scan's bins depend on its frames and their values as well.
    if (prepared.travel) return makeMatrix(prepared, azimuthBins);
    return this.memo.get([key, maps.mask, distortion], () => makeMatrix(prepared, azimuthBins));
  }
}
