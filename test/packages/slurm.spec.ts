import { expect, test } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, scratch } from '../support/paths.ts';
import { startSlurm } from '../support/slurm.ts';

test("Slurm's tasks start through the package's launcher, which finds what each node lacks", async () => {
  const [cwd, launcher] = [scratch(), join(root, 'out/package/linux-unpacked/fiducial')];
  // The job's folder goes when it succeeds, so its script is copied on the way to the real sbatch.
  mkdirSync(join(cwd, 'bin'));
  const spy = '#!/bin/sh\ncat .*.slurm/*.sh >script\nPATH=${PATH#*:} exec sbatch "$@"\n';
  writeFileSync(join(cwd, 'bin/sbatch'), spy, { mode: 0o755 });
  const slurm = await startSlurm();
  try {
    const env = { ...process.env, ...slurm.env, PATH: `${cwd}/bin:${process.env.PATH}`, FIDUCIAL_HOME: cwd };
    const json = (...args: string[]) =>
      JSON.parse(execFileSync(launcher, [...args, '--json'], { cwd, env, encoding: 'utf8' }));
    const { powder } = json('demo', '--out', 'demo').files;
    expect(json('correct', powder, '--device', 'cpu', '--out', 'corrected.h5', '--slurm', '2').slurm.tasks).toBe(2);
    expect(readFileSync(join(cwd, 'script'), 'utf8')).toMatch(/\/fiducial'? cluster-step/);
  } finally {
    await slurm.stop();
  }
});
