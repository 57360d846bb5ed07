import { randomLcg, randomNormal, randomPoisson } from 'd3-random';
import { geometryOf } from '../../model/geometry/poni.ts';
import { polarizationMap, solidAngleMap } from '../instrument/placement/angle-maps.ts';
import { placementOfPoni, pointOfRay, twoThetaAt } from '../instrument/placement/placement.ts';
import { planted } from './planted.ts';

const [rows, columns] = planted.shape;
const pixels = rows * columns;
/** NXmx mask bits. */
const defectBits = { dead: 1 << 1, hot: 1 << 3 };

function image(valueAt: (row: number, column: number, pixel: number) => number): Float32Array {
  return new Float32Array(pixels).map((_, pixel) => valueAt(Math.floor(pixel / columns), pixel % columns, pixel));
}

/** A face-centred cubic lattice reflects where h, k and l are all even or all odd. */
function powderLines(): { twoTheta: number; photons: number }[] {
  const multiplicities = new Map<number, number>();
  const indices = Array.from({ length: 17 }, (_, i) => i - 8);
  for (const h of indices) {
    for (const k of indices.filter((other) => (other - h) % 2 === 0)) {
      for (const l of indices.filter((other) => (other - h) % 2 === 0)) {
        const square = h * h + k * k + l * l;
        if (square > 0 && square <= 64) multiplicities.set(square, (multiplicities.get(square) ?? 0) + 1);
      }
    }
  }
  return [...multiplicities].map(([square, multiplicity]) => ({
    twoTheta: 2 * Math.asin(((planted.geometry.wavelength ?? 0) * Math.sqrt(square)) / (2 * planted.cellEdge)),
    photons: (1500 * multiplicity) / square ** 1.3,
  }));
}

/** The photons that reach each pixel in one frame, with the shadow of a beamstop and its arm. */
function powderPhotons(): Float32Array {
  const { geometry, shape } = planted;
  const placement = placementOfPoni(geometry, shape);
  const beam = pointOfRay(placement, 0, 0) ?? { row: 0, column: 0 };
  const solidAngle = solidAngleMap(geometryOf(geometry), shape, false);
  const polarization = polarizationMap(geometryOf(geometry), shape, { factor: planted.polarization, axisOffset: 0 });
  const lines = powderLines();
  const lineWidth = 0.0017;
  return image((row, column, pixel) => {
    const [down, right] = [row + 0.5 - beam.row, column + 0.5 - beam.column];
    if (Math.hypot(down, right) < 22 || (right > 0 && Math.abs(down - 0.35 * right) < 5)) return 0.5;
    const twoTheta = twoThetaAt(placement, row, column);
    let photons = 30 + 150 * Math.exp(-twoTheta / 0.08);
    for (const line of lines) {
      const away = (twoTheta - line.twoTheta) / lineWidth;
      if (Math.abs(away) < 6) photons += line.photons * Math.exp(-0.5 * away ** 2);
    }
    return photons * (solidAngle[pixel] ?? 0) * (polarization[pixel] ?? 0);
  });
}

export interface Simulation {
  maps: { dark: Float32Array; flat: Float32Array; pixelMask: Uint32Array };
  series: Record<keyof typeof planted.frames, Uint16Array>;
}

/** Seeded, so that the demo is the same every time. */
export function simulate(): Simulation {
  const random = randomLcg(0.20261225);
  const normal = randomNormal.source(random)();
  const exactPoisson = randomPoisson.source(random);
  // The exact generator is slow for large means, where a normal distribution is as good.
  const poisson = (mean: number): (() => number) =>
    mean < 200 ? exactPoisson(mean) : () => Math.round(mean + Math.sqrt(mean) * normal());

  const columnOffsets = Array.from({ length: columns }, () => 6 * normal());
  const dark = image((row, column) => planted.darkLevel + (columnOffsets[column] ?? 0) + 10 * Math.sin(row / 40));
  const flat = image((row, column) => 1 + 0.08 * Math.sin(column / 45) * Math.cos(row / 70) + 0.02 * normal());
  const pixelMask = new Uint32Array(pixels);
  for (let placed = 0; placed < planted.deadPixels + planted.hotPixels;) {
    const pixel = Math.floor(random() * pixels);
    if (pixelMask[pixel]) continue;
    const isDead = placed++ < planted.deadPixels;
    pixelMask[pixel] = isDead ? defectBits.dead : defectBits.hot;
    if (isDead) flat[pixel] = 0;
    else dark[pixel] = 3000 + 5000 * random();
  }

  const expose = (frames: number, photonsAt: (pixel: number) => number): Uint16Array => {
    const stack = new Uint16Array(frames * pixels);
    for (let pixel = 0; pixel < pixels; pixel++) {
      const photons = poisson(photonsAt(pixel) * (flat[pixel] ?? 0));
      for (let at = pixel; at < stack.length; at += pixels) {
        stack[at] = Math.round((dark[pixel] ?? 0) + planted.gain * photons() + planted.readNoise * normal());
      }
    }
    return stack;
  };
  const powder = powderPhotons();
  return {
    maps: { dark, flat, pixelMask },
    series: {
      dark: expose(planted.frames.dark, () => 0),
      flat: expose(planted.frames.flat, () => planted.floodPhotons),
      powder: expose(planted.frames.powder, (pixel) => powder[pixel] ?? 0),
    },
  };
}
