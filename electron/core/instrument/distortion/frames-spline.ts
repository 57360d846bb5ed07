import { FiducialError } from '../../../model/errors.ts';
import { reversedAxes, type Detector } from '../../../model/geometry/detector.ts';
import type { Poni } from '../../../model/geometry/poni.ts';
import type { Recipe, Shape } from '../../../model/recipe.ts';
import type { Distortion } from '../../base/native/geometry.ts';
import { splineOrder, type Surface } from './b-spline.ts';
import { distortionWith, sumOfSurfaces } from './fitted-field.ts';
import { readSpline, type Spline } from './spline-file.ts';

const largestFoundBinning = 16;

export type DistortionSettings = Pick<Recipe, 'distortion' | 'geometry'>;

/** A spline in the pixels and the row order of some frames. */
export interface FramesSpline {
  file: string;
  spline: Spline;
  binning: Shape;
}

/** Binning drops the pixels that are left over, and some splines count one row more than their camera has. */
function binningOf({ region }: Spline, file: string, [rows, columns]: Shape, given: Shape | null): Shape {
  const fits = (start: number, end: number, bin: number, length: number): boolean =>
    [end - start, end].some((size) => Math.floor(size / bin) === length || size - 1 === length * bin);
  const candidates = given ? [given] : Array.from({ length: largestFoundBinning }, (_, i): Shape => [i + 1, i + 1]);
  const binning = candidates.find(
    ([down, across]) => fits(region.top, region.bottom, down, rows) && fits(region.left, region.right, across, columns),
  );
  if (binning) return binning;
  throw new FiducialError(
    'shape-mismatch',
    `${file}: is a spline for a detector of ${region.bottom - region.top} × ${region.right - region.left} pixels, ` +
      `but the frames are ${rows} × ${columns} (rows × columns)` +
      (given ? `, binned ${given.join(' × ')}.` : '. If they are binned unequally, give the binning .'),
    given ? {} : { setting: 'binning' },
  );
}

function binned(spline: Spline, [down, across]: Shape, [rows, columns]: Shape): Spline {
  const shrink = ({ xKnots, yKnots, coefficients }: Surface, bin: number): Surface => ({
    xKnots: xKnots.map((knot) => knot / across),
    yKnots: yKnots.map((knot) => knot / down),
    coefficients: coefficients.map((shift) => shift / bin),
  });
  return {
    region: { left: 0, top: 0, right: columns, bottom: rows },
    holePitch: spline.holePitch,
    pixel1: spline.pixel1 * down,
    pixel2: spline.pixel2 * across,
    rowShift: shrink(spline.rowShift, down),
    columnShift: shrink(spline.columnShift, across),
  };
}

/** Takes a spline from the file's order to an orientation's, or back. pyFAI applies splines after the flips. */
export function reoriented(spline: Spline, orientation: Poni['orientation']): Spline {
  const { rows: flipsRows, columns: flipsColumns } = reversedAxes({ orientation });
  const mirror = ({ xKnots, yKnots, coefficients }: Surface, negates: boolean): Surface => {
    const [width, height] = [xKnots.length - splineOrder, yKnots.length - splineOrder];
    const mirrored = (index: number, count: number, flips: boolean): number => (flips ? count - 1 - index : index);
    return {
      xKnots: flipsColumns ? xKnots.map((knot) => spline.region.right - knot).reverse() : xKnots,
      yKnots: flipsRows ? yKnots.map((knot) => spline.region.bottom - knot).reverse() : yKnots,
      coefficients: coefficients.map((_, at) => {
        const from =
          mirrored(Math.floor(at / height), width, flipsColumns) * height + mirrored(at % height, height, flipsRows);
        return (negates ? -1 : 1) * (coefficients[from] ?? NaN);
      }),
    };
  };
  return {
    ...spline,
    rowShift: mirror(spline.rowShift, flipsRows),
    columnShift: mirror(spline.columnShift, flipsColumns),
  };
}

/** The file of the spline in force: the recipe's own, or else the one that the PONI names. */
export function splineFileOf({ distortion, geometry }: DistortionSettings): string | null {
  return distortion.enabled ? distortion.spline : (geometry?.detector.spline ?? null);
}

/** The detector's own tables, unless another distortion takes their place. */
export const offsetsOf = ({ distortion, geometry }: DistortionSettings): Detector['offsets'] =>
  distortion.enabled || geometry?.detector.spline ? undefined : geometry?.detector.offsets;

/** The one in a file alone, without any fitted field. */
export function filedSpline(recipe: DistortionSettings, shape: Shape): FramesSpline | undefined {
  const file = splineFileOf(recipe);
  if (file === null) return undefined;
  const written = readSpline(file);
  const binning = binningOf(written, file, shape, recipe.distortion.binning);
  const orientation = recipe.geometry?.detector.spline === file ? recipe.geometry.detector.orientation : 3;
  return { file, binning, spline: reoriented(binned(written, binning, shape), orientation) };
}

/** The whole distortion as one spline. Undefined if there is none, or if displacement maps are part of it. */
export function splineForFrames(recipe: DistortionSettings, shape: Shape): Pick<FramesSpline, 'spline'> | undefined {
  const filed = filedSpline(recipe, shape);
  const { fittedField: field, pixelSize: [pixel1, pixel2] = [NaN, NaN] } = recipe.geometry?.detector ?? {};
  const hasMaps = recipe.distortion.enabled || offsetsOf(recipe) !== undefined;
  if (!field || (!filed && hasMaps)) return filed;
  const region = { left: 0, top: 0, right: shape[1], bottom: shape[0] };
  if (!filed) return { spline: { region, holePitch: 0, pixel1, pixel2, ...field } };
  const sum = (axis: keyof typeof field): Surface => sumOfSurfaces(field[axis], filed.spline[axis]);
  return { spline: { ...filed.spline, rowShift: sum('rowShift'), columnShift: sum('columnShift') } };
}

export const distortionOfSpline = (spline: Spline, shape: Shape): Distortion => distortionWith(spline, shape);
