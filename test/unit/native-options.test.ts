// A misspelt option must not pass for an absent one.
import { expect, it } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';

const two = () => Float32Array.of(2, 2);

async function corrected(change) {
  const value = new Float32Array(2);
  const source = { kind: 'memory', frames: Uint16Array.of(10, 20) };
  await runNative(native.correct, {
    plan: { dtype: 'uint16', rows: 1, columns: 2, stretches: [{ file: 'memory', source, first: 0, count: 1 }] },
    validity: { errorRanges: [], validLow: 0, validHigh: 100 },
    maps: { divisors: [{ values: two() }] },
    noise: { model: 'poisson', gain: 1, readNoise: 0 },
    devices: [{}],
    outputs: { value },
    ...change,
  });
  return [...value];
}

it.each([
  ['frameScale', { frameScale: Float32Array.of(3) }],
  ['dark', { maps: { dark: { values: two() } } }],
  ['variances', { maps: { offset: { values: two(), variances: two() } } }],
  ['sigma', { maps: { divisors: [{ values: two(), sigma: two() }] } }],
  ['values', { outputs: { values: two() } }],
])('refuses a job with the unknown option %s', async (name, change) => {
  await expect(corrected(change)).rejects.toThrow(`unknown option ${name}`);
});

it('takes the known options, and one that is undefined for absent', async () => {
  expect(await corrected({ frameScales: Float32Array.of(3), earlierMask: undefined })).toEqual([15, 30]);
});

it('refuses an unknown option of a direct call', () => {
  const mask = Uint8Array.of(1, 2, 2);
  expect(native.countMasked({ mask, layers: 2 })).toBe(2);
  expect(() => native.countMasked({ mask, layer: 2 })).toThrow('unknown option layer');
});
