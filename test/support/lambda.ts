// Simulated files of a Lambda's modules, laid out as the detector writes them.
import { join } from 'node:path';
import { native } from '../../electron/core/base/native/addon.ts';
import { scratch } from './paths.ts';

const detector = '/entry/instrument/detector';
export const moduleShape = [6, 10];
/** Across and down, in pixels. The assembled image is 23 × 12, and starts two columns before the first module. */
export const translations = [
  [0, 0],
  [-2, 8],
  [-2, 17],
];

/** Tells the module, the frame and the pixel apart. */
export const countOf = (module: number, frame: number, pixel: number) => 1000 * module + 100 * frame + pixel;

/** Modules count from 0. Each one's mask rules out the pixel of its own number. */
export function moduleFile(file: string, module: number, options = {}) {
  const { frames = 2, first = 0, shape = moduleShape, place = translations[module], count = countOf } = options;
  const { sequence = Array.from({ length: frames }, (_, frame) => first + frame + 1) } = options;
  const pixels = shape[0] * shape[1];
  const data = new Int16Array(frames * pixels).map((_, i) => count(module, first + Math.floor(i / pixels), i % pixels));
  const mask = new Uint32Array(pixels).map((_, pixel) => Number(pixel === module));
  const datasets = [
    { path: 'data', dtype: 'int16', shape: [frames, ...shape], data, compress: true },
    { path: 'pixel_mask', dtype: 'uint32', shape: [1, ...shape], data: mask },
    { path: 'sequence_number', dtype: 'int32', shape: [frames], data: Int32Array.from(sequence) },
    { path: 'translation/distance', dtype: 'float32', shape: [3], data: Float32Array.of(...place, 0) },
    { path: 'description', text: 'Lambda' },
    { path: 'collection/module_id', text: `10${module}F9` },
  ].map((dataset) => ({ ...dataset, path: `${detector}/${dataset.path}` }));
  const attributes = [
    { path: `${detector}/translation/distance`, name: 'units', text: 'pixel' },
    { path: '/entry', name: 'simulated', text: 'true' },
  ];
  native.writeHdf5({ file, datasets, attributes });
  return file;
}

/** Three modules, each with so many files in time. */
export function lambdaFolder({ parts = 1, folder = scratch(), name = 'scan_00002', ...options } = {}) {
  const fileOf = (module: number, part = 0) => join(folder, `${name}_m${module + 1}_part0000${part}.nxs`);
  for (const module of translations.keys()) {
    for (let part = 0; part < parts; part++) moduleFile(fileOf(module, part), module, { first: 2 * part, ...options });
  }
  return { folder, fileOf };
}
