// @vitest-environment happy-dom
// The page carries on what was interrupted, and offers a cluster where there is one.
import { click, open, sees, text } from './panel.ts';
import { waitFor } from '@testing-library/svelte';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { LongOutputs } from '../../electron/main/long-outputs.ts';
import { longJobs } from '../../renderer/long-jobs/long-jobs.svelte.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { faultyDisk } from '../support/faulty-disk.ts';
import { differences, jobsOn, unevenSeries } from '../support/long-jobs.ts';
import { scratch } from '../support/paths.ts';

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

it('the cluster is offered only where sbatch is', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  await open('Correct', frames);
  const folder = scratch();
  vi.stubEnv('PATH', folder);
  await longJobs.look();
  await waitFor(() => expect(text()).not.toContain('Cluster'));
  writeFileSync(join(folder, 'sbatch'), '', { mode: 0o755 });
  await longJobs.look();
  await click('Cluster');
  await sees('Correct with Slurm…');
});
