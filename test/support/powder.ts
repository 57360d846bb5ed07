// Simulated powder images. The pixels' angles are worked out here from pyFAI's formulas, not by the code under test.
import { solve } from '../../electron/core/analysis/calibration/solve.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { linesOf } from '../../electron/model/calibrants/calibrants.ts';
import type { Poni } from '../../electron/model/geometry/poni.ts';
import { calibrationSchema } from '../../electron/model/recipe/geometry.ts';

export const geometryG: Poni = {
  ...{ distance: 0.1, poni1: 0.03, poni2: 0.06, rot1: 0, rot2: 0, rot3: 0, wavelength: 5e-11 },
  ...{ pixel1: 2e-4, pixel2: 2e-4, orientation: 3, orientationSource: 'stated', detector: null, shape: null },
  ...{ sensor: null, parallax: false, source: 'simulated' },
};

export function seededRandom(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const uniform = (low = 0, high = 1) => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return low + ((high - low) * (((bits ^ (bits >>> 15)) >>> 0) + 0.5)) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const poisson = (mean: number) => {
    if (mean > 30) return Math.max(0, Math.round(mean + Math.sqrt(mean) * normal()));
    let count = 0;
    for (let rest = uniform(), term = Math.exp(-mean); rest > term && count < 200; term *= mean / ++count) rest -= term;
    return count;
  };
  const logUniform = (low: number, high: number) => Math.exp(uniform(Math.log(low), Math.log(high)));
  return { uniform, normal, poisson, logUniform, pick: (items) => items[Math.floor(uniform(0, items.length))] };
}

/** [2θ, azimuth] of a point that counts pixels from the outer corner. */
export function anglesAt({ distance, poni1, poni2, rot1, rot2, pixel1, pixel2 }: Poni) {
  const [c1, c2, s1, s2] = [Math.cos(rot1), Math.cos(rot2), Math.sin(rot1), Math.sin(rot2)];
  return (row: number, column: number) => {
    const a = row * pixel1 - poni1;
    const b = column * pixel2 - poni2;
    const t1 = a * c2 + b * s1 * s2 - distance * c1 * s2;
    const t2 = b * c1 + distance * s1;
    const t3 = a * s2 - b * c2 * s1 + distance * c1 * c2;
    return [Math.atan2(Math.sqrt(t1 * t1 + t2 * t2), t3), Math.atan2(t1, t2)];
  };
}

export const known = (name) => ({ kind: 'known' as const, name });
export const lineAngles = (calibrant, wavelength) =>
  linesOf(known(calibrant))
    .map(({ spacing }) => 2 * Math.asin((wavelength * 1e10) / (2 * spacing)))
    .filter(Number.isFinite);

/**
 * The expected counts. `width` is a ring's σ in pixels at the beam, `height(line)` its peak, and `background` takes 2θ.
 * With `spots`, each ring is that many round spots on `smooth` times the plain ring. `place` moves a pixel.
 */
export function powderMeans(geometry: Poni, [rows, columns], options = {}) {
  const { calibrant = 'LaB6', width = 1, height = () => 200, background = () => 20, seed = 0 } = options;
  const { spots = 0, smooth = spots ? 0 : 1, place = (row, column) => [row, column] } = options;
  const random = seededRandom(seed);
  const sigma = (width * geometry.pixel1 * Math.cos(geometry.rot1) * Math.cos(geometry.rot2)) / geometry.distance;
  const rings = lineAngles(calibrant, geometry.wavelength).map((angle, line) => ({
    angle,
    height: height(line),
    spots: Array.from({ length: spots }, () => [random.uniform(-Math.PI, Math.PI), random.logUniform(0.5, 4)]),
  }));
  const at = anglesAt(geometry);
  const means = new Float32Array(rows * columns);
  let first = 0;
  for (let pixel = 0; pixel < means.length; pixel++) {
    const [twoTheta, azimuth] = at(...place(Math.floor(pixel / columns) + 0.5, (pixel % columns) + 0.5));
    while (first > 0 && rings[first - 1].angle > twoTheta - 5 * sigma) first--;
    while (first < rings.length && rings[first].angle < twoTheta - 5 * sigma) first++;
    let sum = background(twoTheta, azimuth);
    for (let line = first; line < rings.length && rings[line].angle < twoTheta + 5 * sigma; line++) {
      const ring = rings[line];
      const scale = Math.sin(ring.angle) / sigma;
      let along = smooth;
      for (const spot of ring.spots) {
        const off = (azimuth - spot[0]) * scale;
        if (Math.abs(off) < 5) along += spot[1] * Math.exp(-0.5 * off * off);
      }
      sum += ring.height * along * Math.exp(-0.5 * ((twoTheta - ring.angle) / sigma) ** 2);
    }
    means[pixel] = sum;
  }
  return means;
}

export function counted(means: Float32Array, seed: number) {
  const { poisson } = seededRandom(seed + 1e6);
  return means.map((mean) => (Number.isNaN(mean) ? NaN : poisson(mean)));
}

/** Calibrates images in memory. Of `truth` it uses the pixel size, the wavelength and any locked values. */
export async function calibrateImages(
  images,
  shape,
  truth: Poni,
  calibrant,
  { distance, picks = [], offsets = [], ...settings } = {},
) {
  const [rows, columns] = shape;
  for (const image of images) await runNative(native.cleanImage, { image, rows, columns, saturatedBits: 0 });
  const { locks, ...rest } = calibrationSchema.parse(settings);
  const pose = ['distance', 'poni1', 'poni2', 'rot1', 'rot2'].filter((name) => !locks.includes(name));
  return solve({
    template: { ...truth, ...Object.fromEntries(pose.map((name) => [name, name === 'distance' ? 1 : 0])) },
    isPosed: false,
    calibrant: known(calibrant),
    settings: { locks, ...rest },
    clues: { distance: distance && { value: distance, from: 'user' }, centres: [], picks },
    images: images.map((image, index) => ({
      name: 'simulated',
      ringImage: { image, shape },
      offset: index === 0 ? 0 : (offsets[index - 1] ?? null),
    })),
  });
}

/** The most, in pixels, by which two geometries disagree on 2θ, between two angles. */
export function disagreement(truth: Poni, fitted: Poni, [rows, columns], [low, high] = [0, Math.PI]) {
  const [one, other] = [anglesAt(truth), anglesAt(fitted)];
  let worst = 0;
  for (let row = 0; row <= rows; row += 16) {
    for (let column = 0; column <= columns; column += 16) {
      const [angle] = one(row, column);
      const gradient = Math.hypot(one(row + 0.01, column)[0] - angle, one(row, column + 0.01)[0] - angle) * 100;
      if (angle > low && angle < high) worst = Math.max(worst, Math.abs(other(row, column)[0] - angle) / gradient);
    }
  }
  return worst;
}
