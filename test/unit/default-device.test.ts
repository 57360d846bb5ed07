import { copyFileSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { command, fiducial } from '../support/cli.ts';
import { imageFile, withCrashingDriver, withoutOpencl } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';

const frame = imageFile('uint16', [2, 2], [1, 2, 3, 4]);
const correct = (env, ...args) =>
  fiducial(['correct', frame, '--out', join(scratch(), 'out.h5'), '--json', ...args], { env });

describe('without a usable driver', () => {
  const frames = imageFile('uint8', [4, 1000, 1000], (i) => 1 + (i % 7));

  it.for([
    ['no OpenCL', withoutOpencl, /No OpenCL device.*on the CPU/],
    ['a driver that crashes', withCrashingDriver, /crashed.*on the CPU/],
  ])('with %s, a large job works on the CPU and says so, unless OpenCL was asked for', ([, environment, notice]) => {
    const options = { env: environment(), cwd: scratch() };
    const named = fiducial(['correct', frame, '--out', 'out.h5', '--device', 'opencl:0'], options);
    expect([named.status, readdirSync(options.cwd)]).toEqual([2, []]);
    // On one core, warping these is worth a GPU.
    const core = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1];
    const args = ['warp', frames, '--shift', '0,1', '--kernel', 'bilinear', '--out', 'out.h5', '--json'];
    const env = { ...process.env, ...options.env, FIDUCIAL_HOME: scratch() };
    const { status, stdout, stderr } = spawnSync('taskset', ['-c', core, 'sh', command, ...args], {
      ...options,
      env,
      encoding: 'utf8',
    });
    expect([status, stderr]).toEqual([0, expect.stringMatching(notice)]);
    expect(JSON.parse(stdout)).toMatchObject({ devices: [{ id: 'cpu' }] });
  });

  it('a small job never asks the driver', () => {
    const { status, stdout } = correct(withCrashingDriver());
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ devices: [{ id: 'cpu' }], frames: [{ sum: 10 }], notices: [] });
  });
});

it('probes again after a driver that was known to be sound has crashed', () => {
  const crashing = join(withCrashingDriver().OCL_ICD_VENDORS, 'mock.icd');
  const vendors = scratch();
  const pocl = readdirSync('/etc/OpenCL/vendors').find((name) => name.includes('pocl'));
  copyFileSync(join('/etc/OpenCL/vendors', pocl), join(vendors, 'only.icd'));
  const env = { OCL_ICD_VENDORS: vendors, XDG_CACHE_HOME: scratch() };
  const run = () => correct(env, '--device', 'opencl:0');
  expect(run().status).toBe(0);
  // Rewriting a file leaves its folder's time as it is, so nothing shows the change.
  copyFileSync(crashing, join(vendors, 'only.icd'));
  expect(run().signal).toBe('SIGKILL');
  expect(run()).toMatchObject({ status: 2, stderr: expect.stringMatching(/driver crashed/) });
});

it('offers the same devices where the home folder cannot be written, and leaves nothing behind', () => {
  const TMPDIR = scratch();
  const listed = (env) => JSON.parse(fiducial(['devices', '--json'], { env }).stdout).devices;
  expect(listed({ HOME: '/dev/null/home', XDG_CACHE_HOME: '', TMPDIR })).toEqual(listed({}));
  expect(readdirSync(TMPDIR)).toEqual([]);
});

it('compiles the command again where its kept code is cut short', () => {
  const env = { XDG_CACHE_HOME: scratch() };
  expect(correct(env).status).toBe(0);
  const [name] = readdirSync(join(env.XDG_CACHE_HOME, 'fiducial'));
  const kept = join(env.XDG_CACHE_HOME, 'fiducial', name);
  truncateSync(kept, 5000);
  expect(JSON.parse(correct(env).stdout).frames).toMatchObject([{ sum: 10 }]);
  expect(readFileSync(kept).length).toBeGreaterThan(100_000);
});
