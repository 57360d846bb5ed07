import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readMaskFile } from '../../electron/core/frames/read-mask.ts';
import { wholeFile } from '../../electron/model/input.ts';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';

const shape = [2, 3];
const mask = imageFile('uint8', shape, [0, 7, 0, 0, 0, 1]);
const recipe = {
  version: 2,
  series: { files: [imageFile('int32', shape, [5, 6, 7, 8, 9, 10])] },
  mask: { file: mask },
};

it.for([
  ['mask.tif', '--shape', '2,3', '--mask', mask],
  ['mask.npy', '--recipe', textFile('recipe.json', JSON.stringify(recipe)), '--image-format', 'npy'],
])('exports %s alone, with no geometry and no warning', async ([name, ...args]) => {
  const out = scratch();
  const { files, warnings, lost } = fiducialJson(['export', ...args, '--format', 'mask', '--out', out]);
  expect({ files, warnings, lost }).toEqual({ files: { mask: join(out, name) }, warnings: [], lost: [] });
  expect([...(await readMaskFile(wholeFile(files.mask), shape))].map(Boolean)).toEqual([
    false,
    true,
    false,
    false,
    false,
    true,
  ]);
});
