// The kernels on every device of this machine. These use Node's own runner, so that they run on a bare GPU host.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { listDevices, nativeDevices } from '../../electron/core/base/devices.ts';
import { readWork } from '../../electron/core/base/files/recipe-file.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { correctionOf } from '../../electron/core/correct/request.ts';
import { selectFrames } from '../../electron/core/frames/series/series.ts';
import { readArray, worstRelativeError } from '../support/arrays.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';

const tolerance = 1e-5;
const cases = python('oracle/device_cases.py', scratch());
const caseNamed = (name) => cases.find((each) => each.name === name);
const { devices } = await listDevices();

async function requestFor({ folder }, on, asInt32 = false) {
  const prepared = await new Preparer().prepare(readWork(join(folder, 'recipe.json')).recipe, { asInt32 });
  const { plan, indices } = selectFrames(prepared.series, null);
  // Filled with a value that no result has, so that a pixel which is not written shows.
  const poisoned = (Type) => new Type(indices.length * plan.rows * plan.columns).fill(77);
  const outputs = asInt32
    ? { counts: poisoned(Int32Array) }
    : { value: poisoned(Float32Array), variance: poisoned(Float32Array), flags: poisoned(Uint8Array) };
  return { ...correctionOf(prepared, on), plan, outputs };
}

async function correct(testCase, on, asInt32 = false) {
  const request = await requestFor(testCase, on, asInt32);
  const { statistics } = await runNative(native.correct, request);
  return { ...request.outputs, statistics };
}

function assertStatistics(actual, expected) {
  assert.equal(actual.length, expected.length);
  actual.forEach(({ sum, ...rest }, frame) => {
    const { sum: expectedSum, ...expectedRest } = expected[frame];
    assert.deepEqual(rest, expectedRest);
    // Floats are summed in double precision, where only the order of the terms differs.
    if (typeof sum === 'number') assert.ok(worstRelativeError([sum], [Number(expectedSum)]) < 1e-12);
    else assert.equal(sum, BigInt(expectedSum));
  });
}

it('finds an OpenCL device to test', () => {
  assert.ok(devices.length > 1, 'install PoCL or a GPU driver');
});

for (const device of devices) {
  describe(`${device.id}: ${device.name}`, () => {
    for (const testCase of cases) {
      const errorOf = (actual, name) =>
        worstRelativeError(actual, readArray(join(testCase.folder, `${name}.f64`), Float64Array));

      it(testCase.name, async () => {
        const { value, variance, flags, statistics } = await correct(testCase, [device]);
        assert.equal(errorOf(flags, 'flags'), 0);
        const errors = [errorOf(value, 'value'), errorOf(variance, 'variance'), errorOf(value, 'pyfai-value')];
        if (testCase.comparesVariance) errors.push(errorOf(variance, 'pyfai-variance'));
        assert.ok(Math.max(...errors) < tolerance, `relative errors ${errors.join(', ')}`);
        assertStatistics(statistics, testCase.statistics);

        const asInt32 = await correct(testCase, [device], true);
        assert.equal(errorOf(asInt32.counts, 'counts'), 0);
        assertStatistics(asInt32.statistics, testCase.int32Statistics);
      });
    }

    it('reports progress up to the last frame', async () => {
      const seen = [];
      const request = await requestFor(caseNamed('more frames than the ring holds'), [device]);
      await runNative(native.correct, request, { onProgress: (done) => seen.push(done) });
      assert.equal(seen.at(-1), 211);
      assert.deepEqual(
        seen,
        seen.toSorted((a, b) => a - b),
      );
    });

    it('stops when it is cancelled, and then does the next job', async () => {
      const request = await requestFor(caseNamed('many tiles'), [device]);
      const plan = { ...request.plan, stretches: Array(20_000).fill(request.plan.stretches[0]) };
      const controller = new AbortController();
      const options = { signal: controller.signal, onProgress: () => controller.abort() };
      await assert.rejects(runNative(native.correct, { ...request, plan, outputs: {} }, options), {
        code: 'cancelled',
      });
      assertStatistics((await runNative(native.correct, request)).statistics, caseNamed('many tiles').statistics);
    });

    it('passes on a failure to read from the middle of a series', async () => {
      const request = await requestFor(caseNamed('more frames than the ring holds'), [device]);
      const [run] = request.plan.stretches;
      const plan = { ...request.plan, stretches: [run, { ...run, file: `${run.file}.gone` }, run] };
      await assert.rejects(runNative(native.correct, { ...request, plan, outputs: {} }), /input\.h5\.gone/);
    });

    if (device.id === 'cpu') return;
    it('compiles a kernel once for each set of build options', async () => {
      const [{ openclIndex }] = nativeDevices([device]);
      const request = await requestFor(caseNamed('only dark'), [device]);
      const flagsOnly = { ...request, outputs: { flags: request.outputs.flags } };
      const before = native.programsBuilt(openclIndex);
      await runNative(native.correct, flagsOnly);
      assert.equal(native.programsBuilt(openclIndex), before + 1);
      await runNative(native.correct, { ...flagsOnly, maps: {} });
      assert.equal(native.programsBuilt(openclIndex), before + 1);
    });
  });
}

it('gives the same bits on all devices together as on the CPU alone', async () => {
  const testCase = caseNamed('more frames than the ring holds');
  assert.deepEqual(await correct(testCase, devices), await correct(testCase, devices.slice(0, 1)));
});
