// Small simulated inputs for tests of results and their standing.
import { randomLcg, randomNormal } from 'd3-random';
import { join } from 'node:path';
import { imageFile, shapeG, textFile } from './fixtures.ts';
import { scratch } from './paths.ts';
import { counted, geometryG, powderMeans } from './powder.ts';

export const shape = shapeG;
const [rows, columns] = shape;

export function powderFile(file = join(scratch(), 'ceria.h5'), { seed = 1, distance = geometryG.distance } = {}) {
  const counts = counted(powderMeans({ ...geometryG, distance }, shape, { calibrant: 'CeO2' }), seed);
  return imageFile('uint16', shape, (i) => 100 + counts[i], file);
}

/** Noisy darks about `level`, with hot pixels of rising strength, so that a defect limit decides how many count. */
export function darksFile(file: string, level: number, seed = 1, [height, width] = [rows, columns]) {
  const noise = randomNormal.source(randomLcg(seed))(0, 3);
  const pixels = height * width;
  const excess = (pixel: number) => (pixel % 997 === 500 ? 8 + ((pixel / 997) % 40) : 0);
  return imageFile('uint16', [6, height, width], (i) => Math.round(level + noise() + excess(i % pixels)), file);
}

export const calibration = { calibrant: { kind: 'known', name: 'CeO2' }, wavelength: 5e-11, pixelSize: [2e-4, 2e-4] };

export function recipeFile(frames: string, settings = {}) {
  return textFile('recipe.json', JSON.stringify({ version: 2, series: { files: [frames] }, calibration, ...settings }));
}
