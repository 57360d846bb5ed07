import { expect, test } from '@playwright/test';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, scratch } from '../support/paths.ts';

test('npm install -g from a git URL gives a command that sets itself up once', () => {
  const cwd = scratch();
  const env = { ...process.env, XDG_CACHE_HOME: join(cwd, 'cache'), FIDUCIAL_HOME: join(cwd, 'store') };
  execFileSync('npm', ['install', '--global', '--prefix', cwd, `git+file://${root}`], { cwd });
  const json = (...args: string[]) => {
    const { status, stdout, stderr } = spawnSync(join(cwd, 'bin/fiducial'), [...args, '--json'], {
      cwd,
      env,
      encoding: 'utf8',
    });
    expect(status, stderr).toBe(0);
    expect(stderr.includes('setting itself up')).toBe(args[0] === 'demo');
    return JSON.parse(stdout);
  };
  const { files: demo, planted } = json('demo', '--out', 'demo');
  const { geometry } = json(
    ...['calibrate', demo.powder, '--dark', demo.dark, '--calibrant', planted.calibrant],
    ...['--out', 'fit.poni', '--save', 'first'],
  );
  expect(geometry.distance / planted.geometry.distance).toBeCloseTo(1, 3);
  expect(existsSync(json('export', 'first', '--format', 'nxmx', '--out', 'nexus').files.geometry)).toBe(true);
});
