import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { integrateFrames } from '../../electron/core/analysis/integration/integrate.ts';
import { makeMatrix } from '../../electron/core/analysis/integration/matrix.ts';
import { listDevices } from '../../electron/core/base/devices.ts';
import { readWork } from '../../electron/core/base/files/recipe-file.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { selectFrames } from '../../electron/core/frames/series/series.ts';
import { binCentres } from '../../electron/model/units/radial-units.ts';
import { readArray, worstRelativeError } from '../support/arrays.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';

const cases = python('oracle/integration_cases.py', scratch());
const caseNamed = (name) => cases.find((each) => each.name === name);
const longSeries = caseNamed('more frames than the ring holds');
const { devices } = await listDevices();

async function jobFor({ folder }, on) {
  const prepared = await new Preparer().prepare(readWork(join(folder, 'recipe.json')).recipe);
  const { plan } = selectFrames(prepared.series, null);
  return { prepared, matrix: await makeMatrix(prepared), devices: on, plan };
}

async function integrate(testCase, on) {
  const job = await jobFor(testCase, on);
  const { range, intensity, sigma, count } = await integrateFrames(job, job.plan);
  return { range, intensity, sigma, count, bins: job.matrix.bins };
}

const pick = (values, bins) => bins.map((bin) => values[bin]);

for (const device of devices) {
  describe(`integration on ${device.id}: ${device.name}`, () => {
    for (const testCase of cases) {
      const expected = (name) => readArray(join(testCase.folder, `${name}.f64`), Float64Array);

      it(testCase.name, async () => {
        const result = await integrate(testCase, [device]);
        const count = expected('count');
        assert.ok(worstRelativeError(result.range, testCase.range) < 1e-5, `the range is ${result.range}`);
        assert.equal(result.count.length, count.length);
        const bins = [...count.keys()];
        // The reference has its corners from pyFAI, which holds them in floats: a share is good to about 1e-4.
        const miscounted = bins.filter((bin) => Math.abs(result.count[bin] - count[bin]) > 1e-3 + 1e-5 * count[bin]);
        assert.deepEqual(pick(result.count, miscounted), pick(count, miscounted));
        for (const name of ['intensity', 'sigma']) {
          assert.ok(bins.every((bin) => Number.isNaN(result[name][bin]) === (result.count[bin] === 0)));
          const filled = bins.filter((bin) => count[bin] >= 1);
          const error = worstRelativeError(pick(result[name], filled), pick(expected(name), filled));
          assert.ok(filled.length > 0 && error < 2e-4, `${name} differs from NumPy's by ${error}`);
        }

        if (testCase.hasPeer) {
          assert.ok(worstRelativeError(binCentres(result.range, result.bins), expected('pyfai-radial')) < 1e-5);
          for (const name of ['intensity', 'sigma']) {
            const theirs = expected(`pyfai-${name}`);
            const filled = [...theirs.keys()].filter((bin) => count[bin] >= 10);
            const share =
              filled.filter((bin) => Math.abs(result[name][bin] / theirs[bin] - 1) < 2e-3).length / filled.length;
            assert.ok(share >= 0.99, `${name} agrees with pyFAI's in a share of ${share}`);
          }
        }
        if (device.id !== 'cpu') assert.deepEqual(result, await integrate(testCase, [{ id: 'cpu' }]));
      });
    }

    it('names a damaged frame', async () => {
      const job = await jobFor(caseNamed('bitshuffle blocks across the bands'), [device]);
      const stretches = job.plan.stretches.map((run) => ({ ...run, source: { ...run.source, dataset: '/damaged' } }));
      await assert.rejects(integrateFrames(job, { ...job.plan, stretches }), /input\.h5: frame 9 .*damaged/);
    });

    it('stops when it is cancelled', async () => {
      const job = await jobFor(longSeries, [device]);
      const controller = new AbortController();
      const options = { signal: controller.signal, onProgress: () => controller.abort() };
      const plan = { ...job.plan, stretches: Array(500).fill(job.plan.stretches[0]) };
      await assert.rejects(integrateFrames({ ...job, ...options }, plan), { code: 'cancelled' });
    });
  });
}

it('integrates to the same bits on all devices together, and frame by frame', async () => {
  const whole = await integrate(longSeries, [{ id: 'cpu' }]);
  assert.deepEqual(await integrate(longSeries, devices), whole);
  const job = await jobFor(longSeries, [{ id: 'cpu' }]);
  const alone = await integrateFrames(job, selectFrames(job.prepared.series, { start: 100, end: 101 }).plan);
  assert.deepEqual(alone.intensity, whole.intensity.slice(100 * whole.bins, 101 * whole.bins));
});
