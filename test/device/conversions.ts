// The steps of the correction kernel that come before the dark and after the flat.
import { randomInt, randomLcg, randomUniform } from 'd3-random';
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { listDevices, nativeDevices } from '../../electron/core/base/devices.ts';
import { arrayTypes } from '../../electron/core/base/native/file-types.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { validityOf } from '../../electron/core/frames/series/validity.ts';
import { Flag } from '../../electron/model/mask/pixel.ts';
import { worstRelativeError } from '../support/arrays.ts';

const { devices } = await listDevices();

async function correct(device, dtype, values, maps, asInt32 = false) {
  const frames = arrayTypes[dtype].from(values);
  const { length } = frames;
  const run = { file: 'memory', source: { kind: 'memory', frames }, first: 0, count: 1 };
  const outputs = asInt32
    ? { counts: new Int32Array(length) }
    : { value: new Float32Array(length), variance: new Float32Array(length), flags: new Uint8Array(length) };
  const { statistics } = await runNative(native.correct, {
    plan: { dtype, rows: 1, columns: length, stretches: [run] },
    validity: validityOf({ dtype, markers: 'auto', asInt32 }).validity,
    maps,
    noise: { model: 'poisson', gain: 2, readNoise: 0 },
    devices: nativeDevices([device]),
    outputs,
  });
  return { ...outputs, statistics: statistics[0] };
}

const close = (actual, expected) => assert.ok(worstRelativeError(actual, expected) < 1e-6, `${actual.slice(0, 20)}`);
const planes = (length, stages) => Float32Array.from(stages.flatMap((value) => Array(length).fill(value)));

for (const device of devices) {
  describe(`conversions on ${device.id}: ${device.name}`, () => {
    it('decodes the three gains of JUNGFRAU, and flags what has no value', async () => {
      const words = [0x0578, 0x7624, 0xfa34, 0x8000, 0xffff, 0x4000, 0xc000, 0x7624, 0x0578, 0x0578, 0x8000];
      const pedestals = planes(words.length, [1000, 14000, 15000]);
      const gains = planes(words.length, [40, -1.4, -0.1]);
      pedestals[words.length + 7] = pedestals[words.length + 8] = NaN;
      gains[9] = 0;
      const mask = Uint8Array.from(words, (_, i) => Number(i === 10));
      const { value, variance, flags, statistics } = await correct(device, 'uint16', words, {
        mask,
        jungfrau: { pedestals, gains },
      });
      close(value, [10, 100, 1000, NaN, NaN, NaN, NaN, NaN, 10, NaN, NaN]);
      close(variance.subarray(0, 3), [20, 200, 2000]);
      const { error, saturated, badDark, badDivisor, masked } = Flag;
      assert.deepEqual([...flags], [0, 0, 0, error, error, error, saturated, badDark, 0, badDivisor, masked]);
      assert.deepEqual([statistics.error, statistics.saturated, statistics.masked], [3, 1, 1]);
    });

    it("takes each pixel's own pedestal and gain, with the same bits as the CPU", async () => {
      const length = 5003;
      const source = randomLcg(2);
      const [uniform, integer] = [randomUniform.source(source), randomInt.source(source)];
      const stages = Array.from({ length }, integer(3));
      const words = stages.map((stage) => ([0, 1, 3][stage] << 14) | integer(1, 8000)());
      const pedestals = Float32Array.from({ length: 3 * length }, uniform(9000, 15000));
      const gains = Float32Array.from({ length: 3 * length }, uniform(-2, -0.1));
      const flat = Float32Array.from({ length }, uniform(0.5, 2));
      const maps = { jungfrau: { pedestals, gains }, divisors: [{ values: flat }] };
      const result = await correct(device, 'uint16', words, maps);
      const at = (i) => stages[i] * length + i;
      close(
        result.value,
        words.map((word, i) => ((word & 0x3fff) - pedestals[at(i)]) / gains[at(i)] / flat[i]),
      );
      assert.deepEqual(result, await correct(devices[0], 'uint16', words, maps));
    });

    it('linearises after the dark, and divides by the transmission', async () => {
      const raw = [100, 1100, 30100, 60100, 500];
      const maps = {
        offset: { values: planes(5, [100]) },
        linearity: [1e-6, -2e-12, 3e-17],
        divisors: [{ values: Float32Array.of(1, 0.5, 0.25, 2, 0) }],
      };
      const { value, flags } = await correct(device, 'uint16', raw, maps);
      const linear = (s) => s * (1 + 1e-6 * s - 2e-12 * s ** 2 + 3e-17 * s ** 3);
      close(value, [0, linear(1000) * 2, linear(30000) * 4, linear(60000) / 2, NaN]);
      assert.equal(flags[4], Flag.badDivisor);
    });

    it('subtracts the dark from 64-bit frames before it rounds them', async () => {
      const maps = { offset: { values: planes(5, [2 ** 40]) } };
      const integers = [2n ** 40n + 3n, 2n ** 40n - 1n, 2n ** 40n, 2n ** 40n + 1000n, -(2n ** 63n)];
      const signed = await correct(device, 'int64', integers, maps);
      close(signed.value, [3, -1, 0, 1000, NaN]);
      assert.equal(Number(signed.statistics.sum), 2 ** 42 + 1002);
      close((await correct(device, 'uint64', integers.with(4, 2n ** 41n), maps)).value, [3, -1, 0, 1000, 2 ** 40]);
      const floats = await correct(device, 'float64', [2 ** 40 + 0.25, NaN, Infinity, 1e300, 2 ** 40 - 2], maps);
      close(floats.value, [0.25, NaN, NaN, NaN, -2]);
      assert.deepEqual([...floats.flags], [0, Flag.error, Flag.saturated, Flag.saturated, 0]);
    });

    it('keeps the counts of 64-bit frames exact in int32', async () => {
      const { counts } = await correct(device, 'int64', [2n ** 30n + 1n, -(2n ** 30n) - 1n, 2n ** 31n, 5n], {}, true);
      assert.deepEqual([...counts], [2 ** 30 + 1, -(2 ** 30) - 1, 2 ** 31 - 1, 5]);
    });
  });
}
