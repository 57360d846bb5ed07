import { expect, test } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fiducialJson } from '../support/cli.ts';
import { faultyDisk } from '../support/faulty-disk.ts';
import { differences, unevenSeries } from '../support/long-jobs.ts';
import { scratch } from '../support/paths.ts';
import { startSlurm } from '../support/slurm.ts';
import { launch } from '../support/window.ts';

test('an export carries on after the engine was killed, and Slurm gives the same file', async () => {
  const [frames, folder, slurm] = [unevenSeries(), scratch(), await startSlurm()];
  const [resumed, shared] = [join(folder, 'resumed.h5'), join(scratch(), 'shared.h5')];
  const killing = { ...faultyDisk(folder, 20_000, 'SIGKILL'), FAULT_AFTER: '/journal', FIDUCIAL_PART_FRAMES: '2' };
  try {
    const first = await launch({ args: [frames], env: killing });
    await first.button('Export').click();
    await first.choose('Export the series…', resumed);
    await expect(first.page.getByText('The compute engine stopped during this job.', { exact: true })).toBeVisible();
    await first.app.close();

    const { app, page, button, choose, step, problems } = await launch({
      home: first.home,
      args: [frames],
      env: slurm.env,
    });
    await expect(page.getByRole('region', { name: 'Unfinished job' })).toContainText(/resumed\.h5 was interrupted/);
    await step('Correct');
    await button('Cluster').click();
    await page.getByRole('textbox', { name: 'Tasks' }).fill('2');
    await page.keyboard.press('Enter');
    await button('Carry on').click();
    await expect(page.getByText(`Wrote ${resumed}.`)).toBeVisible();
    await choose('Correct with Slurm…', shared);
    await expect(page.getByText(`Wrote ${shared}.`)).toBeVisible({ timeout: 120_000 });
    expect(problems).toEqual([]);
    await app.close();
  } finally {
    await slurm.stop();
  }
  const words = ['correct', frames, '--variance', '--flags', '--device', 'cpu'];
  const { out } = fiducialJson([...words, '--out', join(scratch(), 'once.h5')]);
  expect([differences(out, resumed, out, shared), readdirSync(folder)]).toEqual([[[], []], ['resumed.h5']]);
});
