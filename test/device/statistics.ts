// Each pixel's statistics on every device of this machine, against exact fractions.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { gather } from '../../electron/core/analysis/statistics/gather.ts';
import { summarise } from '../../electron/core/analysis/statistics/totals.ts';
import { listDevices } from '../../electron/core/base/devices.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { correctionOf } from '../../electron/core/correct/request.ts';
import { selectFrames } from '../../electron/core/frames/series/series.ts';
import { newRecipe } from '../../electron/model/recipe.ts';
import { readArray, worstRelativeError } from '../support/arrays.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { inputs } from '../support/series.ts';

const cases = python('oracle/statistics_cases.py', scratch());
const { devices } = await listDevices();
const everything = { median: true, clip: { sigmas: 3, poolsNoise: false } };

async function open({ folder }, change = {}) {
  const prepared = await new Preparer().prepare({ ...newRecipe(inputs(join(folder, 'series.h5'))), ...change });
  return { prepared, plan: selectFrames(prepared.series, null).plan };
}

async function reduce({ prepared, plan }, on, wanted = everything) {
  const { totals, median, clipped, shares } = await gather(prepared, plan, wanted, { devices: on });
  assert.deepEqual(shares.map(({ failure }) => failure).filter(Boolean), []);
  return {
    planes: { ...(await summarise(totals)), median, clipped: clipped && (await summarise(clipped)).mean },
    shares,
  };
}

for (const device of devices) {
  describe(`statistics on ${device.id}: ${device.name}`, () => {
    for (const testCase of cases) {
      it(testCase.name, async () => {
        const { planes } = await reduce(await open(testCase), [device]);
        const errorOf = (name) =>
          worstRelativeError(planes[name], readArray(join(testCase.folder, `${name}.f64`), Float64Array));
        for (const name of ['count', 'saturated', 'error', 'min', 'max', 'median'])
          assert.equal(errorOf(name), 0, name);
        for (const name of ['mean', 'variance', 'clipped'])
          assert.ok(errorOf(name) < 1e-11, `${name} ${errorOf(name)}`);
      });
    }

    it('takes the corrected values where the correction is no straight line', async () => {
      const opened = await open(cases[1], { linearity: { enabled: true, coefficients: [1e-5] } });
      const { planes } = await reduce(opened, [device], { median: true });
      const pixels = planes.count.length;
      const value = new Float32Array(133 * pixels);
      await runNative(native.correct, {
        ...correctionOf(opened.prepared, [devices[0]]),
        plan: opened.plan,
        outputs: { value },
      });
      const samples = Array.from(planes.count, (_, pixel) =>
        Array.from({ length: 133 }, (_, frame) => value[frame * pixels + pixel]).filter(Number.isFinite),
      );
      const means = samples.map((own) => own.reduce((sum, sample) => sum + sample, 0) / own.length);
      assert.ok(worstRelativeError(planes.mean, means) < 1e-13);
      const medians = samples.map(
        (own) => (own.sort((a, b) => a - b)[(own.length - 1) >> 1] + own[own.length >> 1]) / 2,
      );
      assert.equal(worstRelativeError(planes.median, medians), 0);
      assert.equal(
        worstRelativeError(planes.saturated, readArray(join(cases[1].folder, 'saturated.f64'), Float64Array)),
        0,
      );
    });

    it('stops when it is cancelled, and passes on a failure to read', async () => {
      const { prepared, plan } = await open(cases[1]);
      const [run] = plan.stretches;
      const controller = new AbortController();
      const job = { devices: [device], signal: controller.signal, onProgress: () => controller.abort() };
      await assert.rejects(gather(prepared, { ...plan, stretches: Array(20_000).fill(run) }, {}, job), {
        code: 'cancelled',
      });
      const broken = { ...plan, stretches: [run, { ...run, file: `${run.file}.gone` }, run] };
      await assert.rejects(gather(prepared, broken, {}, { devices: [device] }), /series\.h5\.gone/);
    });
  });
}

for (const testCase of cases.filter(({ isWhole }) => isWhole)) {
  it(`${testCase.name}: all devices together give the bits of the CPU alone`, async () => {
    const opened = await open(testCase);
    const together = await reduce(opened, devices.toReversed());
    assert.ok(together.shares.every(({ frames }) => frames > 0));
    assert.deepEqual(together.planes, (await reduce(opened, devices.slice(0, 1))).planes);
  });
}
