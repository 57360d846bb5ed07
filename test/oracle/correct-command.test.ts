import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { command, fiducial, fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { ask } from '../support/python.ts';

const [int32Min, int32Max] = [-(2 ** 31), 2 ** 31 - 1];

describe.for(['cpu', 'opencl:0'])('correct on %s, read back by h5py', (device) => {
  function correct(...args: string[]) {
    const out = join(scratch(), 'out.h5');
    const result = fiducialJson(['correct', ...args, '--device', device, '--out', out]);
    expect(result.devices.map(({ id }) => id)).toEqual([device]);
    return { ...result, ...ask('datasets', out) };
  }

  it.for([
    ['uint32', 4294967295, 4294967294],
    ['int32', -1, -2],
  ])('does not count the markers of %s', ([dtype, ...markers]) => {
    const file = imageFile(dtype, [4, 4], (i) => markers[i] ?? 10);
    const { frames, data } = correct(file);
    expect(frames).toEqual([{ index: 0, valid: 14, masked: 0, error: 2, saturated: 0, min: 10, max: 10, sum: 140 }]);
    expect(data).toEqual({ dtype: 'float32', shape: [1, 4, 4], values: ['nan', 'nan', ...Array(14).fill(10)] });
    expect(correct(file, '--markers', 'none').frames[0]).toMatchObject({
      valid: 16,
      sum: 140 + markers[0] + markers[1],
    });
  });

  it("masks the first frame's errors in every frame, on request", () => {
    const { frames } = correct(imageFile('int32', [2, 1, 3], [-2, 5, int32Max, 4, -1, 6]), '--mask-errors');
    expect(frames).toMatchObject([
      { masked: 1, error: 0, saturated: 1, sum: 5 },
      { masked: 1, error: 1, saturated: 0, sum: 6 },
    ]);
  });

  it('keeps negative results, and makes a pixel with a flat of zero invalid', () => {
    const { data, variance, flags } = correct(
      imageFile('uint16', [1, 4], [90, 110, 300, 300]),
      ...['--dark', imageFile('uint16', [1, 4], () => 100), '--flat', imageFile('float64', [1, 4], [1, 1, 2, 0])],
      ...['--variance', '--flags'],
    );
    expect(data.values).toEqual([-10, 10, 100, 'nan']);
    expect(variance.values).toEqual([0, 10, 50, 'nan']);
    expect(flags.values).toEqual([0, 0, 0, 16]);
  });

  it('writes raw counts with --int32, each pixel in the first class that fits', () => {
    const file = imageFile('uint32', [1, 6], [4294967295, 4294967295, 3e9, 1001, 1000, 7]);
    const mask = imageFile('uint8', [1, 6], [1, 0, 0, 0, 0, 0]);
    const { data, frames } = correct(file, '--int32', '--mask', mask, '--saturation', '1000', '--dummy', '7');
    expect(data).toMatchObject({ dtype: 'int32', values: [int32Min, int32Min, int32Max, int32Max, 1000, int32Min] });
    expect(frames[0]).toMatchObject({ valid: 1, masked: 1, error: 2, saturated: 2, sum: 1000 });
  });

  it("averages a dark of several frames over its valid samples, and adds the mean's variance", () => {
    const dark = imageFile('uint16', [3, 1, 2], [8, 4, 10, 65535, 12, 6]);
    const { data, variance } = correct(imageFile('uint16', [1, 2], [30, 30]), '--dark', dark, '--variance');
    expect(data.values).toEqual([20, 25]);
    expect(variance.values).toEqual([expect.closeTo(20 + 4 / 3, 5), 26]);
  });

  describe('polarization and solid angle', () => {
    // 3 × 3 pixels with the beam on the middle one; its four neighbours lie at 2θ = 30°.
    const pitch = 0.1 * Math.tan(Math.PI / 6);
    const ones = imageFile('uint8', [3, 3], () => 1);
    const divisors = (values, ...flags) => {
      const centred = { config: { pixel1: pitch, pixel2: pitch }, Poni1: 1.5 * pitch, Poni2: 1.5 * pitch };
      const { data } = correct(ones, '--poni', textFile('g.poni', poniG({ ...centred, ...values })), ...flags);
      return { above: 1 / data.values[1], beside: 1 / data.values[3] };
    };
    const near = (above, beside) => ({ above: expect.closeTo(above, 6), beside: expect.closeTo(beside, 6) });

    it('follow the conventions', () => {
      expect(divisors({}, '--polarization', '1')).toEqual(near(1, 0.75));
      expect(divisors({}, '--polarization', '0')).toEqual(near(0.875, 0.875));
      expect(divisors({ Rot3: Math.PI / 2 }, '--polarization', '1')).toEqual(near(0.75, 1));
      expect(divisors({}, '--solid-angle')).toEqual(near(0.649519, 0.649519));
    });

    it('give the absolute solid angle', () => {
      const atPoni = textFile('g.poni', poniG({ Poni1: 3e-4, Poni2: 3e-4 }));
      expect(1 / correct(ones, '--poni', atPoni, '--absolute-solid-angle').data.values[4]).toBeCloseTo(4e-6, 12);
    });
  });
});

describe('devices', () => {
  it('lists the CPU and OpenCL', () => {
    const { devices } = fiducialJson(['devices']);
    expect(devices.slice(0, 2)).toEqual([
      { id: 'cpu', name: expect.any(String), kind: 'cpu' },
      { id: 'opencl:0', name: expect.any(String), kind: expect.stringMatching(/^[cg]pu$/) },
    ]);
  });
});

describe("the catalogue's gaps", () => {
  // A PILATUS 200K has one gap, in rows 195 to 211.
  const masked = (inGap) => {
    const file = imageFile('int32', [407, 487], (i) => (i >= 195 * 487 && i < 212 * 487 ? inGap(i) : 5));
    return fiducialJson(['correct', file, '--device', 'cpu', '--out', join(scratch(), 'out.h5')]).frames[0].masked;
  };

  it('are masked where they hold nothing positive, and only then', () => {
    expect(masked(() => 0)).toBe(17 * 487);
    expect(masked((i) => (i === 200 * 487 ? 1 : 0))).toBe(0);
  });
});

describe('the output', () => {
  const frames = imageFile('uint16', [50, 200, 200], (i) => i % 100);

  it('gives a sum above 2^53 exactly', () => {
    const file = imageFile('uint32', [1501, 1999], () => 4_000_000_001);
    const { stdout } = fiducial(['correct', file, '--json', '--device', 'cpu', '--out', join(scratch(), 'out.h5')]);
    expect(stdout).toContain(`"sum":${1501n * 1999n * 4_000_000_001n}}`);
  });

  it('never replaces an input, and names a folder that is not there', () => {
    const before = readFileSync(frames);
    expect(fiducial(['correct', frames, '--out', frames])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/is an input/),
    });
    expect(readFileSync(frames).equals(before)).toBe(true);
    const { status, stderr } = fiducial(['correct', frames, '--out', 'absent/out.h5']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/absent\/out\.h5: cannot be written/)]);
  });

  it('leaves an earlier file as it was when the new one does not fit', () => {
    const folder = scratch();
    const out = textFile('out.h5', 'earlier', folder);
    const limited = ['-c', 'trap "" XFSZ; ulimit -f 2000; exec sh "$@"', 'sh', command];
    const { status, stderr } = spawnSync(
      'sh',
      [...limited, 'correct', frames, '--device', 'cpu', '--out', out, '--overwrite'],
      {
        encoding: 'utf8',
      },
    );
    expect([status, stderr]).toEqual([2, expect.stringMatching(/out\.h5: cannot be written/)]);
    expect([readdirSync(folder), readFileSync(out, 'utf8')]).toEqual([['out.h5'], 'earlier']);
  });

  it('is removed when the job is interrupted', async () => {
    const folder = scratch();
    const args = ['correct', ...Array(1000).fill(frames), '--device', 'cpu', '--out', join(folder, 'out.h5')];
    const child = spawn('sh', [command, ...args], { stdio: 'ignore' });
    const exit = once(child, 'exit');
    await vi.waitFor(() => expect(readdirSync(folder)).toHaveLength(1), { timeout: 60_000, interval: 5 });
    child.kill('SIGINT');
    expect(await exit).toEqual([null, 'SIGINT']);
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe('demo', () => {
  const folder = scratch();
  const { files, planted, simulated } = fiducialJson(['demo', '--out', folder]);

  it('is labelled as simulated and holds what it says was planted', () => {
    expect([simulated, fiducialJson(['info', files.powder]).simulated]).toEqual([true, true]);
    const measured = ask('demo_measurements', folder);
    expect(measured.darkError).toBeCloseTo(0, 1);
    expect(measured.readNoise).toBeCloseTo(planted.readNoise, 1);
    expect(measured.gain).toBeCloseTo(planted.gain, 1);
    expect(measured.flatCorrelation).toBeGreaterThan(0.99);
    expect(measured.strongestRing).toBeCloseTo(measured.firstRing, 3);
  });

  it('gives the same from its recipe as from flags, and flags override the recipe', () => {
    const digest = (...args) => {
      const out = join(scratch(), 'out.h5');
      fiducialJson(['correct', ...args, '--frames', '2:4', '--variance', '--device', 'cpu', '--out', out]);
      return ['data', 'variance'].map((name) => ask('digest', out, `/entry/data/${name}`).sha256);
    };
    const flags = [files.powder, '--dark', files.dark, '--flat', files.maps, '--poni', files.geometry, '--solid-angle'];
    const fromFlags = digest(...flags, '--gain', '2', '--read-noise', '3', '--polarization', '0,5');
    expect(digest('--recipe', files.recipe, '--polarization', '0.5')).toEqual(fromFlags);
    expect(digest('--recipe', files.recipe)).not.toEqual(fromFlags);
  });
});
