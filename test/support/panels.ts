// Detectors of free panels as a recipe file has them, and what NumPy makes of them.
import { join } from 'node:path';
import { native } from '../../electron/core/base/native/addon.ts';
import { readArray } from './arrays.ts';
import { imageFile } from './fixtures.ts';
import { scratch } from './paths.ts';
import { python } from './python.ts';

const upright = { distance: 0.04, poni1: 0, poni2: 0, rot1: 0, rot2: 0, rot3: 0 };
const frame = (origin, rowAxis, columnAxis) => ({ origin, rowAxis, columnAxis });

/** One panel faces the beam. The other lies parallel to it, and reaches beyond 2θ = 90°. */
export const rightAngle = {
  detector: {
    shape: [520, 256],
    pixelSize: [2e-4, 2e-4],
    panels: [
      { name: 'roof', top: 0, frame: frame([0.03, -0.0256, -0.0512], [0, 0, 1], [0, 1, 0]) },
      { name: 'front', top: 264, frame: frame([0.03, -0.0256, 0], [-1, 0, 0], [0, 1, 0]) },
    ].map((panel) => ({ ...panel, left: 0, height: 256, width: 256 })),
  },
  pose: upright,
  beam: { wavelength: 1e-10 },
  source: 'The drawing of the two-panel detector',
};

const moved = { shiftRow: 1.5, shiftColumn: -2, rotation: 0.05, shiftNormal: 1e-3, tiltRows: 0.1, tiltColumns: -0.07 };

/**
 * Nested groups, every adjustment, oblong pixels of two sizes, a panel that is seen from behind, one that lies before
 * the sample, and a stage on an arm.
 */
export function everything(orientation = 3, { ownSize = true, ...detector } = {}) {
  const box = (top, left) => ({ top, left, height: 60, width: 70 });
  const pixels = ownSize ? { pixels: { kind: 'grid', size: [1e-4, 3e-4] } } : {};
  return {
    detector: {
      ...{ shape: [125, 143], pixelSize: [2e-4, 1.5e-4], orientation },
      groups: [
        { name: 'inner', group: 'outer', frame: frame([0.002, 0.001, -0.003], [3, 4, 0], [-4, 3, 0]) },
        { name: 'outer', frame: frame([0.001, 0.05, -0.02], [1, 0, 0], [0, 0.2, -1]), adjustment: moved },
      ],
      panels: [
        { ...box(0, 0), adjustment: moved },
        { ...box(0, 73), group: 'inner', ...pixels },
        { ...box(65, 0), group: 'outer', frame: frame([-0.02, 0, 0.004], [0, 1, 0], [1, 0, 0]), adjustment: moved },
        { ...box(65, 73), frame: frame([0.03, -0.01, -0.09], [1, 0, 0.5], [0, 1, 0]), adjustment: moved },
      ],
      ...detector,
    },
    pose: {
      ...{ distance: 0.05, poni1: 0.008, poni2: 0.013, rot1: 0.1, rot2: -0.2, rot3: 0.3 },
      motions: [
        { kind: 'stage', value: 'z', axis: [0.1, 0, 2], scale: 1e-3, position: 7 },
        { kind: 'arm', value: 'tth', axis: [0.2, 2, 0.1], scale: Math.PI / 180, position: 15 },
      ],
    },
    beam: { wavelength: 1e-10 },
    source: 'made.json',
  };
}

/**
 * Two modules on a dome, of which the second is turned round. Their pixels touch no neighbour, and one has no place.
 * It is laid out as pyFAI's.
 */
export function cornerTable([rows, columns] = [60, 70], file = join(scratch(), 'corners.h5')) {
  const walk = [0.05, 0.05, 0.95, 0.05, 0.95, 0.95, 0.05, 0.95];
  const data = Float32Array.from({ length: rows * columns * 12 }, (_, at) => {
    const [pixel, corner] = [Math.floor(at / 12), Math.floor(at / 3) % 4];
    let [row, column] = [Math.floor(pixel / columns) + walk[2 * corner], (pixel % columns) + walk[2 * corner + 1]];
    if (row > rows / 2) [row, column] = [1.5 * rows + 5 - row, columns - column];
    const [y, x] = [row * 2e-4 * (1 + column / 500), column * 1.5e-4];
    return pixel === 3 * columns + 4 && corner === 1 ? NaN : [-8 * (x * x + y * y), y, x][at % 3];
  });
  const dataset = { path: '/corners', dtype: 'float32', shape: [rows, columns, 4, 3], data };
  native.writeHdf5({ file, datasets: [dataset], attributes: [] });
  return { kind: 'corners', file, dataset: dataset.path };
}

/** The same set-up with a panel of each pixel rule, none of which hides another, and a skew grid. */
export function shaped(orientation = 3, detector = {}) {
  const doubled = (count, size, chip) =>
    Array.from({ length: count }, (_, at) => (at % chip > chip - 3 ? 2.5 * size : size));
  const panels = [
    { pixels: { kind: 'uneven', heights: doubled(60, 2e-4, 20), widths: doubled(70, 1.5e-4, 27) } },
    {
      pixels: { kind: 'cylinder', radius: 0.02, along: 'columns' },
      frame: frame([0, 0.03, -0.005], [1, 0, 0], [0, 1, -0.1]),
    },
    { pixels: cornerTable(), frame: frame([0.02, 0, 0], [0, 1, 0], [1, 0, 0.1]) },
    {
      pixels: { kind: 'cylinder', radius: 0.03, along: 'rows', size: [1e-4, 2e-4] },
      frame: frame([0.03, -0.01, -0.09], [1, 0, 0.5], [0, 1, 0]),
    },
    { pixels: { kind: 'hexagons' }, frame: frame([0.02, 0.02, 0], [1, 0.02, 0], [0, 1, 0]) },
    { frame: frame([-0.02, 0, 0], [1, 0.05, 0], [0, 1, 0]) },
  ].map((panel, at) => ({
    top: 65 * (at >> 1),
    left: 73 * (at % 2),
    height: 60,
    width: 70,
    adjustment: moved,
    ...panel,
  }));
  return everything(orientation, { shape: [190, 143], groups: [], panels, ...detector });
}

export const thickSensor = { sensor: { material: 'Si', thickness: 1e-3 }, parallax: true };

/** The maps of oracle/panels.py by name, and a file of its simulated rings. */
export function modelOf(geometry, folder = scratch()) {
  const facts = python('oracle/panels.py', JSON.stringify(geometry), folder);
  const map = (name: string) => readArray(join(folder, name), Float64Array);
  const counts = map('counts');
  const frames = imageFile('float32', geometry.detector.shape, (at) => counts[at], join(folder, 'frames.h5'));
  return { ...facts, map, frames };
}

/** The centroid of what stands above the background within 2° of an angle. Empty bins are left out. */
export function centroidNear(angle: number, intensity, centres, background: number) {
  const bins = [...centres.keys()].filter((bin) => Math.abs(centres[bin] - angle) < 2 && intensity[bin] >= 0);
  const sum = (weight) => bins.reduce((total, bin) => total + (intensity[bin] - background) * weight(bin), 0);
  return sum((bin) => centres[bin]) / sum(() => 1);
}

/** The largest error, which is infinite unless both are NaN in just the same places. */
export function worstError(ours, theirs, error = (a, b) => Math.abs(a - b)) {
  let worst = ours.length === theirs.length ? 0 : Infinity;
  for (let at = 0; at < theirs.length; at++) {
    if (Number.isNaN(ours[at]) !== Number.isNaN(theirs[at])) return Infinity;
    if (!Number.isNaN(theirs[at])) worst = Math.max(worst, error(ours[at], theirs[at]));
  }
  return worst;
}

export const relative = (a: number, b: number) => Math.abs(a / b - 1);
