import { FiducialError } from '../../../model/errors.ts';
import { formatInput, withReadOptions, type Input } from '../../../model/input.ts';
import type { Shape } from '../../../model/recipe.ts';
import { readFileSync, statSync } from '../../base/files/on-disk.ts';
import { reading } from '../../base/files/system-errors.ts';
import { at, typicalOf } from '../../base/typical.ts';
import { withHdf5 } from '../../frames/formats/hdf5/access.ts';
import { isHdf5, openDataset, readFloats } from '../../frames/read-planes.ts';
import { isImageFile } from '../../frames/series/open-images.ts';
import { openSeries, requireShape } from '../../frames/series/series.ts';
import { moduleShape, modulesIn } from '../../instrument/jungfrau-assembly.ts';

type Role = 'pedestal' | 'gain';
const mostPlanes = 6;
export const largestAdc = 0x3fff;

const refuse = (input: Input | Input[], cause: string): FiducialError =>
  new FiducialError('unsupported-file', `${[input].flat().map(formatInput).join(', ')}: ${cause}.`);

const split = (values: Float32Array, pixels: number): Float32Array[] =>
  Array.from({ length: values.length / pixels }, (_, plane) => values.subarray(plane * pixels, (plane + 1) * pixels));

/** With no header, and no word on its layout either. */
export const isHeaderless = ({ file, dataset, read }: Input): boolean =>
  dataset === undefined && !read && !isImageFile(file);

/** The dataset that the input names, or else Fiducial's or jungfrau_utils', which calls its pedestals gains too. */
function datasetOf(input: Input, role: Role): Input {
  const { file, dataset } = input;
  if (dataset !== undefined || !isHdf5(file)) return input;
  const known = withHdf5(file, (opened) => [`/entry/data/${role}`, '/gains'].find((path) => opened.node(path)));
  return known ? { ...input, dataset: known } : input;
}

async function imagePlanes(input: Input, role: Role, shape: Shape): Promise<Float32Array[]> {
  // A stage that was not measured may be all zeros.
  const series = openSeries([withReadOptions(datasetOf(input, role), { empty: 'data' })]);
  requireShape(series, `${role} map`, shape);
  if (series.frames > mostPlanes) throw refuse(input, `holds ${series.frames} images, not one for each gain stage`);
  return split(await readFloats(series), shape[0] * shape[1]);
}

/** Gains are float64. Pedestals are float32 or float64, and only the right reading gives ADC values. */
function headerlessPlanes(input: Input, role: Role, [rows, columns]: Shape): Float32Array[] {
  const { file } = input;
  const pixels = rows * columns;
  const { size } = reading(file, () => statSync(file));
  const fits = (bytes: number): boolean =>
    size > 0 && size % (pixels * bytes) === 0 && size <= mostPlanes * pixels * bytes;
  const types = (role === 'gain' ? [Float64Array] : [Float64Array, Float32Array]).filter((Type) =>
    fits(Type.BYTES_PER_ELEMENT),
  );
  if (types.length === 0) {
    const type = role === 'gain' ? 'float64' : 'float32 or float64';
    throw refuse(
      input,
      `has ${size} bytes, which is not one ${rows} × ${columns} plane of ${type} for each gain stage`,
    );
  }
  const { buffer } = new Uint8Array(reading(file, () => readFileSync(file)));
  for (const Type of types) {
    const values = new Type(buffer);
    const typical = typicalOf(values.length, (i) => Math.abs(at(values, i)) || NaN);
    if (typical > 1e-3 && typical <= largestAdc) return split(new Float32Array(values), pixels);
  }
  throw refuse(input, `does not hold ${role}s as little-endian floats`);
}

/** One file for each module, in the order in which they lie in the raw frame. */
function moduleGains(files: Input[], shape: Shape): Float32Array[] {
  const [down, across] = modulesIn(shape, 'A gain file for each module');
  if (files.length !== down * across) {
    const cause = `The frames hold ${down * across} modules, and each needs a gain file, but ${files.length} are given.`;
    throw new FiducialError('shape-mismatch', cause);
  }
  const [height, width] = moduleShape;
  const modules = files.map((file) => headerlessPlanes(file, 'gain', moduleShape));
  return Array.from({ length: Math.min(...modules.map((planes) => planes.length)) }, (_, stage) => {
    const whole = new Float32Array(shape[0] * shape[1]);
    modules.forEach((planes, module) => {
      const corner = Math.floor(module / across) * height * shape[1] + (module % across) * width;
      split(planes[stage] ?? whole, width).forEach((row, i) => {
        whole.set(row, corner + i * shape[1]);
      });
    });
    return whole;
  });
}

async function readPlanes(inputs: Input[], role: Role, shape: Shape): Promise<Float32Array[]> {
  const holdsModules = shape[0] % moduleShape[0] === 0 && shape[1] % moduleShape[1] === 0;
  if (role === 'gain' && holdsModules && inputs.every(isHeaderless)) return moduleGains(inputs, shape);
  const planes = [];
  for (const input of inputs) {
    planes.push(
      ...(isHeaderless(input) ? headerlessPlanes(input, role, shape) : await imagePlanes(input, role, shape)),
    );
  }
  if (planes.length > mostPlanes) throw refuse(inputs, `hold ${planes.length} planes, and the most is 6`);
  return planes;
}

/** G0, G1 and G2 in one array; NaN for a stage that is absent. High gain has a fourth plane, or three of its own. */
function stagesOf(planes: Float32Array[], highGain: boolean): Float32Array {
  const chosen = !highGain || planes.length < 4 ? [0, 1, 2] : planes.length === 6 ? [3, 4, 5] : [3, 1, 2];
  const pixels = planes[0]?.length ?? 0;
  const stages = new Float32Array(3 * pixels).fill(NaN);
  chosen.forEach((plane, stage) => {
    stages.set(planes[plane] ?? [], stage * pixels);
  });
  return stages;
}

/** ADU a keV. */
export async function readGains(inputs: Input[], shape: Shape, highGain: boolean): Promise<Float32Array> {
  const planes = await readPlanes(inputs, 'gain', shape);
  const source = inputs.slice(0, 1);
  if (planes.length < 3) throw refuse(source, `holds ${planes.length} of the three planes of gains, G0, G1 and G2`);
  if (highGain && planes.length < 4) throw refuse(source, 'holds no gains for the high-gain mode');
  return stagesOf(planes, highGain);
}

/** The mask beside jungfrau_utils' pedestals, in which nonzero is bad. */
async function ownMask([input]: Input[], shape: Shape): Promise<Float32Array | undefined> {
  const file = input?.file ?? '';
  if (!isHdf5(file) || !withHdf5(file, (opened) => opened.node('/pixel_mask')?.dtype)) return undefined;
  const series = openDataset(file, '/pixel_mask');
  requireShape(series, 'mask', shape);
  return readFloats(series, 0, 1);
}

/** ADU; NaN where there is none. Other programs write 0 for a stage that they never saw. */
export async function readPedestals(inputs: Input[], shape: Shape, highGain: boolean): Promise<Float32Array> {
  const stages = stagesOf(await readPlanes(inputs, 'pedestal', shape), highGain);
  const mask = await ownMask(inputs, shape);
  return stages.map((value, i) => (value === 0 || mask?.[i % mask.length] ? NaN : value));
}
