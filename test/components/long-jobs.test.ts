// @vitest-environment happy-dom
// The page carries on what was interrupted, and hands a job to a real Slurm.
import { choose, click, enter, idle, open, sees, text, type } from './panel.ts';
import { waitFor } from '@testing-library/svelte';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { LongOutputs } from '../../electron/main/long-outputs.ts';
import { longJobs } from '../../renderer/long-jobs/long-jobs.svelte.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { faultyDisk } from '../support/faulty-disk.ts';
import { differences, jobsOn, unevenSeries } from '../support/long-jobs.ts';
import { scratch } from '../support/paths.ts';
import { recipeFile } from '../support/scenes.ts';
import { startSlurm } from '../support/slurm.ts';

const frames = unevenSeries();
const { corrected } = jobsOn(frames);
const alone = (words: string[]) => fiducialJson([...words, '--out', join(scratch(), 'out.h5')]).out;

function interrupted() {
  const folder = scratch();
  const env = { ...faultyDisk(folder, 20_000, 'SIGKILL'), FAULT_AFTER: '/journal', FIDUCIAL_PART_FRAMES: '2' };
  fiducial([...corrected, '--out', join(folder, 'out.h5')], { env });
  new LongOutputs().set(join(folder, 'out.h5'), true);
  return folder;
}

it('an interrupted job is carried on with its own settings, whatever is open', async () => {
  const folder = interrupted();
  await open('Series', frames);
  await sees(/corrected frames to out\.h5 was interrupted after \d+ of 22 frames/);
  await click('Carry on');
  await sees(`Wrote ${folder}/out.h5.`);
  expect(differences(alone(corrected), join(folder, 'out.h5'))).toEqual([[]]);
  expect([readdirSync(folder), new LongOutputs().all]).toEqual([['out.h5'], []]);
});

it('an interrupted job is discarded with its files', async () => {
  const folder = interrupted();
  await open('Series', frames);
  await click('Discard');
  await waitFor(() => expect(text()).not.toContain('was interrupted'));
  expect(readdirSync(folder)).toEqual([]);
});

it('the cluster is offered only where sbatch is, and gives the file of one process', async () => {
  const slurm = await startSlurm();
  onTestFinished(async () => (vi.unstubAllEnvs(), slurm.stop()));
  vi.stubEnv('PATH', scratch());
  await open('Correct', frames);
  await longJobs.look();
  await idle();
  expect(text()).not.toContain('Cluster');

  vi.unstubAllEnvs();
  vi.stubEnv('SLURM_CONF', slurm.env.SLURM_CONF);
  await longJobs.look();
  await click('Cluster');
  await enter('Tasks', '2');
  await type('Options for sbatch', '--comment=mine');
  const out = join(scratch(), 'out.h5');
  await choose('Correct with Slurm…', out);
  await sees(`Wrote ${out}.`);
  expect(slurm.ask('squeue', '-h', '--array', '--states=all', '--format=%k')).toBe('mine\n'.repeat(3));
  const words = ['correct', '--recipe', recipeFile(frames), '--variance', '--flags', '--device', 'cpu'];
  expect(differences(alone(words), out)).toEqual([[]]);
});
