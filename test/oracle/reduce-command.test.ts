import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { twoDevices, withFailingDevice } from '../support/odd-devices.ts';
import { imageFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { ask, python } from '../support/python.ts';

const folder = scratch();
const at = (name) => join(folder, `${name}.h5`);
const oracle = (action, ...args) => python('oracle/maps_cases.py', action, folder, ...args);
const reduce = (out, ...args) => fiducialJson(['reduce', '--device', 'cpu', ...args, '--out', at(out)]);
const valuesIn = (name) =>
  Object.fromEntries(Object.entries(ask('datasets', at(name))).map(([key, { values }]) => [key, values]));
const differing = (a, b) => Object.entries(oracle('same_bits', at(a), at(b))).filter(([, isSame]) => !isSame);

function refusal(...args) {
  const { status, stderr } = fiducial([...args, '--device', 'cpu', '--out', at('refused')]);
  expect([status, existsSync(at('refused'))]).toEqual([2, false]);
  return stderr;
}

const scramble = (i) => Math.imul(i + 1, 2654435761) >>> 0;
const series = imageFile('uint32', [60, 30, 40], scramble, at('series'));

describe('reduce', () => {
  it('tells a fixed defect from an overload', () => {
    oracle('overloaded');
    expect(reduce('out', at('overloaded')).warnings.join()).toMatch(/1 pixel is saturated.*bias the mean/);
    expect(valuesIn('out')).toMatchObject({
      mean: ['nan', 10, 10, 10],
      count: [0, 2, 3, 3],
      saturated_count: [0, 1, 0, 0],
    });
  });

  it('skips the frames of an absent file, and names it', () => {
    oracle('linked');
    const { frames, missingFrames, warnings } = reduce('out', at('run_master'));
    expect([frames, missingFrames]).toEqual([10, [5, 6, 7, 8, 9]]);
    expect(warnings.join()).toMatch(/run_data_000002/);
    expect(valuesIn('out').mean).toEqual([35, 35, 35, 35]);
  });

  it('takes the exact median of 20,000 frames', () => {
    oracle('long');
    reduce('out', at('long'), '--median');
    expect(oracle('distinct', at('out'))).toMatchObject({ median: [100], mean: [99.4], count: [20_000], min: [0] });
  });

  it('applies a dark and a flat, and leaves frames out', () => {
    const frames = imageFile('uint16', [3, 1, 4], [9, 9, 9, 9, 89, 109, 298, 300, 91, 111, 302, 300]);
    const dark = imageFile('uint16', [1, 4], () => 100);
    const flat = imageFile('float32', [1, 4], [1, -1, 2, 0]);
    reduce('out', frames, '--dark', dark, '--flat', flat, '--leave-out', '0', '--median');
    const [mean, variance, min] = [
      [-10, -10, 100, 'nan'],
      [2, 2, 2, 'nan'],
      [-11, -11, 99, 'nan'],
    ];
    expect(valuesIn('out')).toMatchObject({ mean, median: mean, variance, min, count: [2, 2, 2, 0] });
  });

  it('clips a cosmic ray from sparse counts, and keeps the counts', () => {
    const sparse = imageFile('int32', [100, 1, 3], (i) => ({ 30: 1, 31: 1, 34: 2, 61: 900, 62: 900 })[i] ?? 0);
    reduce('out', sparse, '--clip', '3');
    expect(valuesIn('out')).toMatchObject({ clipped_mean: [0.01, 3 / 99, 0], clipped_count: [100, 99, 99] });
  });

  it('refuses what it cannot give', () => {
    expect(refusal('reduce', series, '--frames', '0:2', '--clip', '3')).toMatch(
      /2 frames are too few for a clipped mean/,
    );
    expect(refusal('reduce', series, '--partial', '--median')).toMatch(/--partial.*--median/);
    expect(refusal('reduce', series, '--leave-out', '0:60')).toMatch(/every frame is left out/);
    expect(refusal('reduce', series, '--leave-out', '60')).toMatch(/runs from 0 to 59/);
  });
});

describe('many devices', () => {
  const robust = [series, '--median', '--clip', '2'];
  const on = (devices, env) => fiducialJson(['reduce', ...robust, '--device', devices, '--out', at('shared')], { env });
  beforeAll(() => void reduce('alone', ...robust));

  it('gives the same bits on two OpenCL devices and the CPU as on the CPU alone', () => {
    const { shares, warnings } = on('opencl:0,opencl:1,cpu', twoDevices);
    expect(shares.map(({ frames }) => frames > 0)).toEqual([true, true, true]);
    expect([warnings, differing('alone', 'shared')]).toEqual([[], []]);
  });

  it.each([
    [0, 'opencl:0,cpu'],
    [2, 'opencl:0,opencl:1'],
  ])('hands over the frames of a device that fails after %i kernels, among %s', (launches, devices) => {
    expect(on(devices, withFailingDevice(launches)).warnings.join()).toMatch(/opencl:0 .* failed.*error -5/);
    expect(differing('alone', 'shared')).toEqual([]);
  });

  it('fails when no device is left', () => {
    expect(() => on('opencl:0', withFailingDevice(2))).toThrow(/Exit status 2.*error -5/s);
  });
});

describe('merge', () => {
  const dark = ['--dark', imageFile('float32', [30, 40], (i) => i / 7)];
  const partial = (name, frames, ...flags) => reduce(name, series, '--partial', '--frames', frames, ...flags);
  const merge = (...names) => fiducialJson(['merge', ...names.map(at), '--out', at('merged')]);
  beforeAll(() => {
    partial('a', '0:1', ...dark);
    partial('b', '1:37', ...dark, '--device', 'opencl:0');
    partial('c', '37:60', ...dark);
  });

  it('gives the bits of reduce, in any order', () => {
    reduce('whole', series, ...dark);
    expect(merge('c', 'a', 'b')).toMatchObject({ frames: 60, gaps: [], warnings: [] });
    expect(differing('whole', 'merged')).toEqual([]);
  });

  it('names the gaps that it is allowed', () => {
    const { frames, gaps, warnings } = fiducialJson([
      'merge',
      at('a'),
      at('c'),
      '--allow',
      'partials',
      '--out',
      at('merged'),
    ]);
    expect([frames, gaps]).toEqual([24, [{ start: 1, end: 37 }]]);
    expect(warnings.join()).toMatch(/gap.*frames 1 to 36/);
  });

  it('refuses overlaps, other recipes, other series, other files and damage', () => {
    partial('overlapping', '30:40', ...dark);
    expect(refusal('merge', at('b'), at('overlapping'))).toMatch(/overlap: both hold frames 30 to 36/);
    partial('undarkened', '37:60');
    expect(refusal('merge', at('b'), at('undarkened'))).toMatch(/recipes do not match. They differ in the dark\./);
    const namesake = imageFile('uint32', [60, 30, 40], (i) => i, join(scratch(), 'series.h5'));
    reduce('foreign', namesake, '--partial', '--frames', '37:60', ...dark);
    expect(refusal('merge', at('b'), at('foreign'))).toMatch(/differ in the series\./);
    expect(refusal('merge', at('b'), series)).toMatch(/series\.h5: is not a partial/);
    const bytes = readFileSync(at('c'));
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(at('damaged'), bytes);
    expect(refusal('merge', at('a'), at('b'), at('damaged'))).toMatch(/damaged\.h5: is damaged/);
  });
});
