// Simulated rings on any geometry, as one frame or as a scan, and how well a fit places their pixels.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { calibrate } from '../../electron/core/analysis/calibrate.ts';
import { cpuDevice } from '../../electron/core/base/devices.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { nexusContents } from '../../electron/core/frames/nexus-output.ts';
import { solidAngleMap } from '../../electron/core/instrument/placement/angle-maps.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { geometrySchema } from '../../electron/model/geometry/geometry.ts';
import { atPositions } from '../../electron/model/geometry/motions.ts';
import { recipeSchema } from '../../electron/model/recipe.ts';
import { scratch } from './paths.ts';
import { known, lineAngles, seededRandom } from './powder.ts';

export const degree = Math.PI / 180;
export const pixel = 1.72e-4;

export const geometryWith = (detector, pose, wavelength = 8e-11) =>
  geometrySchema.parse({
    detector: { pixelSize: [pixel, pixel], ...detector },
    pose: { rot1: 0, rot2: 0, rot3: 0, ...pose },
    ...{ beam: { wavelength }, source: 'simulated' },
  });

const placed = (geometry, positions) => atPositions(geometry, new Map(Object.entries(positions)));

/** Of each pixel's centre. `positions` has a number for the name of each motion. */
export function twoThetasOf(geometry, positions = {}) {
  const { shape } = geometry.detector;
  const twoTheta = new Float32Array(shape[0] * shape[1]);
  native.fillAngles({ placement: placementOf(placed(geometry, positions), shape), twoTheta });
  return twoTheta;
}

/** `width` is the rings' σ in radians. The counts fall with the solid angle and the polarization. */
function countsAt(truth, positions, lines: number[], { width, height = 400, seed }) {
  const random = seededRandom(seed);
  const step = width / 50;
  const profile = new Float32Array(Math.ceil(Math.PI / step) + 1).fill(20);
  for (const line of lines) {
    for (let at = Math.floor((line - 5 * width) / step); at < (line + 5 * width) / step; at++)
      profile[at] += height * Math.exp(-0.5 * ((at * step - line) / width) ** 2);
  }
  const sizes = solidAngleMap(placed(truth, positions), truth.detector.shape, false);
  return Int32Array.from(twoThetasOf(truth, positions), (angle, at) =>
    random.poisson((profile[Math.round(angle / step)] * sizes[at] * (1 + Math.cos(angle) ** 2)) / 2 || 0),
  );
}

/** A file of frames, one for each of the `rows`, and a table of those. `actual` says where the motors really stood,
 * and `foreign` has the angles of rings that are not the calibrant's. */
export function scanFiles(truth, rows = [{}], options = {}) {
  const { calibrant = 'LaB6', seed = 1, foreign = [], mostLines = 200, actual = (row) => row } = options;
  const { width = (1.2 * pixel) / truth.pose.distance, height } = options;
  const lines = [...lineAngles(calibrant, truth.beam.wavelength).slice(0, mostLines), ...foreign];
  const frames = rows.map((row, at) =>
    countsAt(truth, actual(row, at), lines, { width, height, seed: 1000 * seed + at }),
  );
  const data = new Int32Array(rows.length * frames[0].length);
  frames.forEach((frame, at) => data.set(frame, at * frame.length));
  const datasets = [{ path: '/entry/data/data', dtype: 'int32', shape: [rows.length, ...truth.detector.shape], data }];
  const file = join(scratch(), 'frames.h5');
  native.writeHdf5(nexusContents({ file, datasets, signal: 'data', simulated: true }));
  const table = join(scratch(), 'scan.csv');
  writeFileSync(table, [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.join()).join('\n'));
  return { file, table: Object.keys(rows[0]).length > 0 ? table : null, lines, width };
}

export function fitOf({ file, table }, { calibrant = 'LaB6', ...settings }) {
  const calibration = { wavelength: 8e-11, pixelSize: [pixel, pixel], calibrant: known(calibrant), ...settings };
  const recipe = recipeSchema.parse({ version: 2, series: { files: [{ file }] }, values: { table }, calibration });
  return calibrate(new Preparer(), recipe, { devices: [cpuDevice()] });
}

/** The largest error of 2θ among the pixels that lie on the lines, in pixels at the pose's distance. */
export function errorAtRings(fitted, truth, { lines, width }, rows = [{}]) {
  const isOnRing = new Uint8Array(Math.ceil(Math.PI / width) + 1);
  for (const line of lines) isOnRing[Math.round(line / width)] = 1;
  let worst = 0;
  for (const row of rows) {
    const [ours, theirs] = [twoThetasOf(fitted, row), twoThetasOf(truth, row)];
    theirs.forEach((angle, at) => {
      if (isOnRing[Math.round(angle / width)]) worst = Math.max(worst, Math.abs(ours[at] - angle));
    });
  }
  return (worst * truth.pose.distance) / pixel;
}

export const positionsOf = (name: string, first: number, step: number, count: number) =>
  Array.from({ length: count }, (_, at) => ({ [name]: Number((first + step * at).toFixed(6)) }));

/** Panels of one size on an arc or a grid, each moved by a draw of so many times the usual sizes, except the first. */
export function plantedPanels(nominal, seed: number, times = 1) {
  const { normal } = seededRandom(seed);
  const sizes = { shiftRow: 2, shiftColumn: 2, rotation: 1e-3, shiftNormal: 3e-4, tiltRows: 0.008, tiltColumns: 0.008 };
  const moved = () => Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, times * size * normal()]));
  const panels = nominal.detector.panels.map((panel, at) => (at === 0 ? panel : { ...panel, adjustment: moved() }));
  return { ...nominal, detector: { ...nominal.detector, panels } };
}

/** Four panels round the beam, stacked in the array, each turned by a quarter and leaning towards the sample. */
export function windmill([height, width] = [200, 300], distance = 0.1) {
  const panels = [0, 1, 2, 3].map((quarter) => {
    const [c, s] = [Math.cos(quarter * 90 * degree), Math.sin(quarter * 90 * degree)];
    const origin = [0.003 * c + 0.01 * s, 0.003 * s - 0.01 * c, 0];
    const frame = { origin, rowAxis: [c, s, -0.2], columnAxis: [-s, c, 0] };
    return { name: `wing ${quarter + 1}`, top: quarter * height, left: 0, height, width, frame };
  });
  return geometryWith({ shape: [4 * height, width], panels }, { distance, poni1: 0, poni2: 0 }, 5e-11);
}

/** The three banks of NSLS-II SMI's PILATUS 900KW on their arc, with its owner's flat fit for the middle one. */
export function threeBanks() {
  const [distance, half] = [0.2817, (195 * pixel) / 2];
  const panels = [-1, 0, 1].map((side) => {
    const [c, s] = [Math.cos(side * 7.47 * degree), Math.sin(side * 7.47 * degree)];
    const origin = [309.5 * pixel + distance * s - half * c, 0, distance * (c - 1) + half * s];
    const frame = { origin, rowAxis: [c, 0, -s], columnAxis: [0, 1, 0] };
    return { name: `bank ${side + 2}`, top: 212 * (side + 1), left: 0, height: 195, width: 1475, frame };
  });
  const pose = { distance, poni1: 0.04466, poni2: 0.04645, rot1: 0.03054 };
  return geometryWith({ shape: [619, 1475], panels }, pose, 7.7012e-11);
}

/** In degrees: the crest near an angle, in a band of an image's rows. The middle half of the counts keeps grains out of it. */
export function crestNear(image, angles, [first, end], columns: number, near: number, reach = 0.2) {
  const step = 0.02;
  const bins = Array.from({ length: Math.round((2 * reach) / step) }, () => []);
  for (let at = first * columns; at < end * columns; at++)
    if (image[at] >= 0) bins[Math.floor((angles[at] / degree - near + reach) / step)]?.push(image[at]);
  const means = bins.map((values) => {
    const middle = values.sort((a, b) => a - b).slice(values.length >> 2, -(values.length >> 2));
    return middle.reduce((sum, value) => sum + value, 0) / middle.length;
  });
  const level = (3 * Math.max(...means) + Math.min(...means)) / 4;
  const above = means.map((mean) => Math.max(0, mean - level));
  const total = (weight) => above.reduce((sum, height, bin) => sum + height * weight(bin), 0);
  return near - reach + step * (0.5 + total((bin) => bin) / total(() => 1));
}
