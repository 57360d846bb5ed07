// Simulated rings on any geometry, as one frame or as a scan, and how well a fit places their pixels.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { calibrate } from '../../electron/core/analysis/calibration/calibrate.ts';
import { cpuDevice } from '../../electron/core/base/devices.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { geometrySchema } from '../../electron/model/geometry/geometry.ts';
import { atPositions } from '../../electron/model/geometry/motions.ts';
import { recipeSchema } from '../../electron/model/recipe.ts';
import { scratch } from './paths.ts';
import { known, lineAngles, seededRandom } from './powder.ts';
import { seriesFile } from './simulated.ts';

export const degree = Math.PI / 180;
export const pixel = 1.72e-4;

export const geometryWith = (detector, pose, wavelength = 8e-11) =>
  geometrySchema.parse({
    detector: { pixelSize: [pixel, pixel], ...detector },
    pose: { rot1: 0, rot2: 0, rot3: 0, ...pose },
    ...{ beam: { wavelength }, source: 'simulated' },
  });

/** Of each pixel's centre. `positions` has a number for the name of each motion. */
export function twoThetasOf(geometry, positions = {}) {
  const { shape } = geometry.detector;
  const twoTheta = new Float32Array(shape[0] * shape[1]);
  native.fillAngles({ placement: placementOf(atPositions(geometry, new Map(Object.entries(positions))), shape), twoTheta });
  return twoTheta;
}

/** `width` is the rings' σ in radians. `foreign` has the angles of rings that are not the calibrant's. */
function countsAt(angles: Float32Array, lines: number[], { width, height = 300, seed }) {
  const random = seededRandom(seed);
  const step = width / 50;
  const profile = new Float32Array(Math.ceil(Math.PI / step) + 1).fill(10);
  for (const line of lines) {
    for (let at = Math.floor((line - 5 * width) / step); at < (line + 5 * width) / step; at++)
      profile[at] += height * Math.exp(-0.5 * ((at * step - line) / width) ** 2);
  }
  return Int32Array.from(angles, (angle) => (Number.isNaN(angle) ? 0 : random.poisson(profile[Math.round(angle / step)])));
}

/** A file of frames, one for each of the `rows`, and a table of those. `actual` says where the motors really stood. */
export function scanFiles(truth, rows = [{}], options = {}) {
  const { calibrant = 'LaB6', seed = 1, foreign = [], mostLines = 200, actual = (row) => row } = options;
  const { width = (1.2 * pixel) / truth.pose.distance, height } = options;
  const lines = [...lineAngles(calibrant, truth.beam.wavelength).slice(0, mostLines), ...foreign];
  const frames = rows.map((row, at) =>
    countsAt(twoThetasOf(truth, actual(row, at)), lines, { width, height, seed: 1000 * seed + at }),
  );
  const file = seriesFile('int32', [rows.length, ...truth.detector.shape], (at, frame) => frames[frame][at]);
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
