import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { nominalLayout } from '../../electron/core/correct/opening/nominal-detector.ts';
import { readAll } from '../support/frames.ts';
import { real, realData } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { classify } from '../support/series.ts';

it.skipIf(!realData)("reads a real Lambda's modules as h5py does, each under its own mask", async () => {
  const folder = real('more/lambda-modules');
  const { shape, frames, masked, translations } = python('oracle/lambda_modules.py', folder);
  const prepared = await classify(folder);
  const { series, maps } = prepared;
  expect([series.frames, series.rows, series.columns, series.parts]).toEqual([...shape, 3]);
  expect(
    createHash('sha256')
      .update(await readAll(series))
      .digest('hex'),
  ).toBe(frames);
  expect([...maps.mask.keys()].filter((pixel) => maps.mask[pixel]).join()).toBe(masked.join());
  expect(series.header.panels.places.map(({ row, column }) => [column, row])).toEqual(translations);
  expect(nominalLayout(prepared).assembledShape).toEqual([1833, 1556]);
});
