// Exports made and read back in this process, on a detector in which no two axes, signs or sizes are alike.
import { planExport, writeExport } from '../../electron/core/exports/export.ts';
import { fromFiles } from '../../electron/core/exports/sources.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { parsePoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { twoThetaAt } from '../../electron/core/instrument/placement/positions.ts';
import { recipeSchema } from '../../electron/model/recipe.ts';
import { newFlat } from '../../electron/model/recipe/maps.ts';
import { poniG } from './fixtures.ts';
import { read } from './geometry-files.ts';
import { scratch } from './paths.ts';

export const shape: [number, number] = [150, 211];
const tilted = { Distance: 0.05, Poni1: 0.008, Poni2: 0.023, Rot1: 0.1, Rot2: -0.2, Rot3: 0.3 };

export const oblong = (config = {}, values = {}) =>
  parsePoni(poniG({ config: { pixel2: 1.5e-4, ...config }, ...tilted, ...values }), 'g.poni').whole;

export const maskWhere = (isBad: (row: number, column: number) => boolean, [rows, columns] = shape) =>
  new Uint8Array(rows * columns).map((_, at) => Number(isBad(Math.floor(at / columns), at % columns)));

/** What `export --geometry --shape --mask` gathers. */
export const gathered = (geometry, mask?, size = shape) =>
  fromFiles({
    shape: size,
    geometry,
    mask,
    flat: newFlat(null),
    distortion: recipeSchema.shape.distortion.parse(undefined),
  });

export const exported = async (content, format: string, settings = {}) =>
  writeExport(planExport({ shape, ...content }, { format, ...settings }, scratch()), {});

export const imported = (file: string, mask?: string, size = shape) =>
  gathered(read(file, size).geometry, mask && { file: mask }, size);

export const badIn = ({ mask }) => [...mask.keys()].filter((at) => mask[at]);

export function anglesOf({ geometry, distortion = undefined, shape: size = shape }) {
  const [twoTheta, azimuth] = [0, 1].map(() => new Float32Array(size[0] * size[1]));
  native.fillAngles({ placement: placementOf(geometry, size, distortion), twoTheta, azimuth });
  return { twoTheta, azimuth };
}

/** The largest difference in 2θ of an unmasked pixel, in the pixel's shorter side at the detector's distance. */
export function missBetween(ours, theirs, mask?: Uint8Array) {
  const [own, other] = [anglesOf(ours).twoTheta, anglesOf(theirs).twoTheta];
  const most = own.reduce((worst, angle, at) => (mask?.[at] ? worst : Math.max(worst, Math.abs(angle - other[at]))), 0);
  return (most * ours.geometry.pose.distance) / Math.min(...ours.geometry.detector.pixelSize);
}

export const radians = Math.PI / 180;
export const cornersOf = ([rows, columns]) =>
  [0, rows >> 1, rows - 1].flatMap((row) => [0, columns - 1].map((column) => [row, column]));

/** In pixels at the detector's distance. */
export async function missFrom(file: string, size, twoTheta: (row: number, column: number) => number, choice?: string) {
  const { geometry, distortion } = await gathered(read(file, size, choice).geometry, undefined, size);
  const placement = placementOf(geometry, size, distortion);
  const misses = cornersOf(size).map(([row, column]) =>
    Math.abs(twoThetaAt(placement, row, column) - twoTheta(row, column)),
  );
  return (Math.max(...misses) * geometry.pose.distance) / geometry.detector.pixelSize[1];
}
