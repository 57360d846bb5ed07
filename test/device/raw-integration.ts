// Without maps of variances, a device integrates straight from the raw frames. The CPU always corrects them first.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { integrateFrames } from '../../electron/core/analysis/integration/integrate.ts';
import { makeMatrix } from '../../electron/core/analysis/integration/matrix.ts';
import { listDevices } from '../../electron/core/base/devices.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { selectFrames } from '../../electron/core/frames/series/series.ts';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { recipeFrom } from '../support/series.ts';

const shape = [70, 131];
const pixels = shape[0] * shape[1];
const { geometry } = readPoni(textFile('made.poni', poniG({ Poni1: 0.004, Poni2: 0.009, Rot1: 0.1 })));
const level = (i) => ((i * 2654435761) % 23) + (i % 1009 === 0 ? 150 : 0);
const dark = { enabled: true, file: imageFile('float32', shape, (i) => (i === 500 ? NaN : 0.37 * (i % 11))) };
const limited = (value) => ({ saturation: { enabled: true, value }, keepsBiased: true });

const cases = [
  {
    name: 'counts with markers, saturation and values beyond a float',
    dtype: 'uint32',
    odd: [2 ** 32 - 1, 2 ** 31, 2 ** 24 + 1],
    settings: { ...limited(2 ** 30), noise: { model: 'pyfai' }, solidAngle: { enabled: true } },
  },
  {
    name: 'a dark, a gain and read noise, clipped',
    dtype: 'uint16',
    odd: [65535, 60000],
    settings: { ...limited(50000), dark, noise: { model: 'poisson', gain: 2.5, readNoise: 1.5 } },
    clips: true,
  },
  {
    name: 'floats that are negative or not numbers',
    dtype: 'float32',
    odd: [NaN, Infinity, -3.5],
    settings: { ...limited(1e6), dark, noise: { model: 'poisson', gain: 1 } },
  },
];

for (const device of (await listDevices()).devices.filter(({ id }) => id !== 'cpu')) {
  describe(`integration of raw frames on ${device.id}: ${device.name}`, () => {
    for (const { name, dtype, odd, settings, clips = false } of cases) {
      it(`has the CPU's bits for ${name}`, async () => {
        const frames = 7;
        const file = imageFile(dtype, [frames, ...shape], (i) =>
          i > pixels && i % 701 < odd.length ? odd[i % 701] : level(i),
        );
        const integration = { bins: 90, clip: { enabled: clips, sigma: 3 } };
        const prepared = await new Preparer().prepare(
          recipeFrom({ series: { files: [file] }, geometry, integration, ...settings }),
        );
        const job = { prepared, matrix: await makeMatrix(prepared) };
        const { plan, indices } = selectFrames(prepared.series, null);
        const expected = await integrateFrames({ ...job, devices: [{ id: 'cpu' }] }, plan, indices);
        assert.ok(expected.saturated.some((share) => share > 0) && expected.sigma.some((sigma) => sigma > 0));
        assert.deepEqual(await integrateFrames({ ...job, devices: [device] }, plan, indices), expected);
      });
    }
  });
}
