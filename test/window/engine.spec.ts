import { expect, test } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { imageFile, withCrashingDriver, withoutOpencl } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { launch, type Window } from '../support/window.ts';

const deviceChooser = ({ page }: Window) => page.getByRole('combobox', { name: 'Compute device' });

async function killEngine({ inMain }: Window) {
  const metrics = await inMain(({ app }) => app.getAppMetrics());
  process.kill(metrics.find(({ name }) => name === 'Fiducial engine').pid, 'SIGKILL');
}

for (const [machine, environment, notice] of [
  ['no OpenCL', withoutOpencl, /No OpenCL device was found.*on the CPU/],
  ['a driver that crashes', withCrashingDriver, /driver crashed.*on the CPU/],
] as const) {
  test(`with ${machine}, the demo opens on the CPU and the window says so`, async () => {
    const window = await launch({ env: environment() });
    await expect(window.page.getByRole('contentinfo')).toContainText(notice);
    await expect(deviceChooser(window).getByRole('option')).toHaveText([/^CPU/]);
    await window.button('Open the demo').click();
    await expect(window.value('Valid pixels')).toHaveText(/288\s000/);
    await expect(window.page.getByRole('banner')).toContainText('Simulated data');
    await expect(window.page).toHaveTitle(/simulated.*Fiducial/);
    expect(window.problems).toEqual([]);
    await window.app.close();
  });
}

test('a crash of the engine keeps the edits and offers the CPU', async () => {
  const window = await launch({ args: [imageFile('uint16', [100, 120], (i) => i % 50)] });
  const { page, button, value } = window;
  await deviceChooser(window).selectOption('opencl:0');
  await window.step('Mask');
  await button('Rectangle').click();
  await window.drag(await window.screenPoint([100, 120], 10, 10), await window.screenPoint([100, 120], 20, 30));
  await expect(value('Drawn')).toHaveText('200');
  const onOpencl = await window.picture();

  await killEngine(window);
  await expect(page.getByRole('alert')).toContainText('The compute engine stopped');
  await button('Continue on the CPU').click();
  await expect(deviceChooser(window)).toHaveValue('cpu');
  expect(await window.picture()).toBe(onOpencl);
  await window.enter('Width', '30');
  await expect(value('Drawn')).toHaveText('300');
  expect(window.problems).toEqual([]);
  await window.app.close();
});

test('a long export shows progress, and leaves no file when it is cancelled or the engine dies', async () => {
  const frames = imageFile('uint8', [200, 64, 64], (i) => i % 50);
  // In one part, of which nothing is kept.
  const window = await launch({ env: { FIDUCIAL_PART_FRAMES: '400000' } });
  const { page, button } = window;
  await window.choose('Open frames…', ...Array(2000).fill(frames));
  const folder = scratch();
  // The files may still be being checked, which has a progress of its own.
  const progress = page.getByRole('progressbar', { name: 'Correcting the series' }).locator('..');
  const startExport = async () => {
    await button('Export').click();
    await window.choose('Export the series…', join(folder, 'out.h5'));
    await expect(progress).toContainText(/\d+ of 400000/, { timeout: 90_000 });
  };

  await startExport();
  await button('Next frame').click();
  await expect(page.getByRole('heading', { name: 'Raw counts of frame 1' })).toBeVisible();
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('Cancelled. Nothing was written.')).toBeVisible();
  expect(readdirSync(folder)).toEqual([]);

  await startExport();
  await killEngine(window);
  await expect(page.getByText('The compute engine stopped during this job.', { exact: true })).toBeVisible();
  expect(readdirSync(folder)).toEqual([]);
  await window.app.close();
});
