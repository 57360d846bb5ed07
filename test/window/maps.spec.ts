import { expect, test } from '@playwright/test';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fiducialJson } from '../support/cli.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { sharedWindow } from '../support/shared-window.ts';
import { numberIn } from '../support/window.ts';

const reopen = sharedWindow();

test('goes from darks and flats to a saved run', async () => {
  const folder = scratch();
  const at = (name) => join(folder, `${name}.h5`);
  const oracle = (action, ...args) => python('oracle/maps_cases.py', action, folder, ...args);
  oracle('integrating');
  const window = await reopen(at('flats'));
  const { page, button, field, value, home } = window;
  const plots = page.getByRole('region', { name: 'Plots' });

  await window.step('Maps');
  await expect(page.getByRole('img', { name: 'Intensity of each frame' }).locator('path')).toHaveAttribute('d', /^M/);
  await window.enter('Left out', '0:2, 7');
  await field('Left out').press('Enter');
  await window.choose('Choose the darks', at('darks'));
  await button('Take the open series as the flats').click();
  await expect(page.getByRole('complementary')).toContainText('Without 3 frames of the flats');
  await button('Make the maps').click();
  await expect(value('Median')).toContainText('348');
  await page.getByRole('combobox', { name: 'Map', exact: true }).selectOption('Read noise');
  await expect(value('Median')).toContainText('3.9');

  const total = plots.getByRole('status');
  await expect(total).toContainText(/^2\d{3} defective/);
  const atFirst = await numberIn(total);
  const handle = await plots.getByRole('slider', { name: 'Hot limit' }).boundingBox();
  await window.drag([handle.x + 6, handle.y + 20], [handle.x + 90, handle.y + 20]);
  await expect.poll(() => numberIn(total)).toBeLessThan(atFirst);
  await button(/^View the map: Defects/).click();
  for (const use of ['dark', 'flat', 'mask']) {
    await expect(button(`Use as ${use}`)).toHaveAttribute('aria-pressed', 'true');
  }
  await expect(button('Use as dark')).toHaveAttribute('aria-pressed', 'true');
  const [defects, hot] = [await numberIn(total), await field('Hot threshold').inputValue()];

  await window.choose('Save these maps as HDF5', at('saved'));
  await expect(page.getByText(`Saved ${at('saved')}`)).toBeVisible();
  const sources = ['--darks', at('darks'), '--flats', at('flats'), '--leave-out-flats', '0:2,7'];
  expect(fiducialJson(['maps', ...sources, '--hot', hot, '--out', at('command')]).defects.total).toBe(defects);
  expect(Object.values(oracle('same_bits', at('command'), at('saved')))).not.toContain(false);

  await page.keyboard.press('Control+s');
  await page.keyboard.type('Monday');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('banner')).toContainText('Saved as “Monday”');

  // The run has its own copy of the maps.
  rmSync(join(home, 'maps'), { recursive: true });
  const options = { env: { FIDUCIAL_HOME: home } };
  fiducialJson(['runs', 'reopen', 'Monday', '--out', join(folder, 'recipe.json')], options);
  const { mean } = fiducialJson(['reduce', '--recipe', join(folder, 'recipe.json'), '--out', at('even')], options).maps;
  expect(mean.pixels).toBe(300 * 400 - defects);
  expect(mean.spread / mean.median).toBeLessThan(0.003);
});

test('measures the gain and puts it to use', async () => {
  const folder = scratch();
  python('oracle/maps_cases.py', 'transfer', folder, '6e-7');
  const window = await reopen();
  const { button, field, value } = window;
  await window.step('Maps');
  await window.choose('Open darks…', join(folder, 'darks.h5'));
  await button('Dark, flat and defects').click();
  await button('Photon transfer').click();
  const levels = Array.from({ length: 20 }, (_, level) => join(folder, `level_${level}.h5`));
  await window.choose('Choose the flats of each level', ...levels);
  await button('Measure the gain').click();
  await expect(value('Gain')).toContainText(/2\.49\d* ± 0\.00\d+ ADU/, { timeout: 60_000 });
  await expect(button('Use as gain and linearity')).toHaveAttribute('aria-pressed', 'true');
  await window.step('Correct');
  expect(Number(await field('c0').inputValue()) / 6e-7).toBeCloseTo(1, 1);
});

test('converts JUNGFRAU frames, shows them assembled, and takes their statistics and pedestals', async () => {
  const folder = scratch();
  python('oracle/jungfrau_cases.py', 'modules', folder);
  const window = await reopen(join(folder, 'lit.h5'));
  const { page, button } = window;
  await window.step('Correct');
  await button('JUNGFRAU').click();
  await window.choose('Choose the pedestals', join(folder, 'pedestals.bin'));
  await window.choose('Choose the gains', join(folder, 'gain_0.bin'), join(folder, 'gain_1.bin'));
  await expect(window.toggle('JUNGFRAU')).toBeChecked();
  await page.getByRole('combobox', { name: 'Double pixels' }).selectOption('Share out');
  await button('View the map: Assembled frame').click();
  await window.settled();
  // The last column of the lower module, which only the assembled frame has.
  await page.mouse.click(...(await window.screenPoint([1064, 1030], 1050, 1027)));
  await expect(page.getByRole('complementary')).toContainText(/\b80\b/);

  await window.step('Maps');
  await button('Statistics of this series').click();
  await button('Take the statistics').click();
  const section = (name) => page.getByRole('region', { name });
  await expect(window.value('Range', section('Statistics of this series'))).toHaveText('40 to 80 keV');
  await button('JUNGFRAU pedestals').click();
  await button('Take the open series as the G0 darks').click();
  await button('Make the pedestals').click();
  await expect(window.value('Median', section('JUNGFRAU pedestals'))).toHaveText('2600 ADU');
  await window.enter('Hot threshold', '9');
  await window.keptRecipe(({ mask }) => mask.defects?.includes('/defects-'));
  await expect(button('Use as mask')).toHaveAttribute('aria-pressed', 'true');
});

test('fits the dark current, with the work shared among devices', async () => {
  const folder = scratch();
  python('oracle/maps_cases.py', 'dark_current', folder);
  const levels = [0.5, 2, 8].map((seconds) => join(folder, `dark_${seconds}.h5`));
  const window = await reopen(levels[0]);
  const { page, button } = window;
  // Sharing is offered only with a GPU, so the page is told that the OpenCL device is one.
  const { devices } = fiducialJson(['devices']);
  const list = {
    default: 'cpu',
    notice: null,
    devices: devices.map((device) => ({ ...device, kind: device.id === 'cpu' ? 'cpu' : 'gpu' })),
  };
  await window.inMain(({ ipcMain }, value) => {
    ipcMain.removeHandler('fiducial:listDevices');
    ipcMain.handle('fiducial:listDevices', () => ({ value }));
  }, list);
  await window.keptRecipe(Boolean);
  await page.reload();
  await window.settled();
  await window.step('Maps');
  await window.toggle('Share among all GPUs and the CPU').click();
  await button('Dark, flat and defects').click();
  await button('Dark current').click();
  await window.choose('Choose the darks of each exposure', ...levels);
  await button('Fit the dark current').click();
  const { results } = await window.keptRecipe(({ results }) => results);
  const { maps } = fiducialJson([
    'reduce',
    `${results[0].maps.file}::/entry/data/dark_current`,
    '--out',
    join(folder, 'current.h5'),
  ]);
  expect(maps.mean.mean).toBeCloseTo(40, 0);
  await window.app.close();
});
