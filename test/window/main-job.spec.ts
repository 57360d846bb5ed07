import { expect, test } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fiducialJson } from '../support/cli.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { ask } from '../support/python.ts';
import { sharedWindow } from '../support/shared-window.ts';
import { launch, numberIn, type Window } from '../support/window.ts';

const reopen = sharedWindow();

async function saveRun(window: Window, name: string) {
  await window.page.keyboard.press('Control+s');
  await window.page.keyboard.type(name);
  await window.page.keyboard.press('Enter');
  await expect(window.page.getByRole('banner')).toContainText(`Saved as “${name}”`);
}

async function exportForPyfai(window: Window) {
  const folder = scratch();
  await window.button('Export').click();
  await window.choose('Export for pyFAI…', folder);
  await window.button('Done').click();
  return folder;
}

const contentsOf = (folder: string) =>
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'hex')]);

test('from frames through mask and corrections to a run that reopens unchanged and an export that pyFAI loads', async () => {
  const { files, planted } = fiducialJson(['demo', '--out', scratch()]);
  let window = await launch();
  const { page, button, choose, drag, field, toggle, step, value } = window;
  const at = (row, column) => window.screenPoint(planted.shape, row, column);
  await expect(page).toHaveTitle('Fiducial');

  await test.step('open and step through frames', async () => {
    await choose('Open frames…', files.powder);
    await expect(value('Shape')).toHaveText('480 rows × 600 columns');
    const first = await window.picture();
    await button('Next frame').click();
    await page.keyboard.press('PageDown');
    await expect(page.getByRole('heading', { name: 'Raw counts of frame 2' })).toBeVisible();
    expect(await window.picture()).not.toBe(first);
    await window.enter('Frame number', '0');
    expect(await window.picture()).toBe(first);
  });

  await test.step('zoom about the pointer and pan', async () => {
    const status = page.getByRole('contentinfo');
    const [x, y] = await at(100.5, 200.5);
    await page.mouse.move(x, y);
    await expect(status).toContainText('row 100, column 200');
    await page.mouse.wheel(0, -800);
    await expect.poll(() => numberIn(page.getByRole('status', { name: 'Zoom' }))).toBeGreaterThan(500);
    await drag([x, y], [x + 90, y + 60]);
    await page.mouse.move(x, y);
    await expect(status).toContainText(/row 9\d, column 1[89]\d/);
    await page.mouse.move(x + 90, y + 60);
    await expect(status).toContainText('row 100, column 200');
    await button('Fit the image').click();
  });

  await test.step('draw a mask', async () => {
    await step('Mask');
    await button('Rectangle').click();
    await drag(await at(20, 30), await at(40, 80));
    await expect(value('Drawn')).toHaveText('1000');
    await button('Ellipse').click();
    await drag(await at(400, 500), await at(440, 560));
    await expect.poll(() => numberIn(value('Drawn'))).toBeCloseTo(1000 + Math.PI * 20 * 30, -1.5);
    await button('Polygon').click();
    await page.mouse.click(...(await at(300, 20)));
    await page.mouse.click(...(await at(400, 20)));
    await page.mouse.dblclick(...(await at(400, 120)));
    await expect.poll(() => numberIn(value('Drawn'))).toBeCloseTo(1000 + Math.PI * 20 * 30 + 5000, -2.5);
  });

  await test.step('load, switch and tune the corrections', async () => {
    await step('Correct');
    await page.mouse.click(...(await at(60.5, 550.5)));
    await expect(page.getByRole('heading', { name: 'Row 60, column 550' })).toBeVisible();
    const raw = await numberIn(value('Raw'));
    const result = () => numberIn(value('Result'));
    const expectResult = (expected) => expect.poll(async () => (await result()) / expected).toBeCloseTo(1, 4);
    await expectResult(raw);

    await choose('Load a dark…', files.dark);
    const signal = raw - (await numberIn(value('− dark')));
    await expectResult(signal);
    await choose('Load a flat…', files.maps);
    const flat = await numberIn(value('÷ flat'));
    await expectResult(signal / flat);
    await choose('Load a PONI…', files.geometry);
    await toggle('Solid angle').click();
    const solidAngle = await numberIn(value('÷ solid angle'));
    await expectResult(signal / flat / solidAngle);
    await toggle('Polarization').click();
    const horizontal = await numberIn(value('÷ polarization'));
    const before = await window.picture();
    await field('Factor').fill('');
    await page.keyboard.type('-0,5\n');
    await expect.poll(() => numberIn(value('÷ polarization'))).toBeGreaterThan(horizontal);
    expect(await window.picture()).not.toBe(before);
    await expectResult(signal / flat / solidAngle / (await numberIn(value('÷ polarization'))));

    for (const name of ['Dark', 'Flat field', 'Solid angle', 'Polarization']) await toggle(name).click();
    await expectResult(raw);
    for (const name of ['Variance', 'Invalid values'])
      await page.getByRole('region', { name }).getByRole('button').click();
    await page.getByRole('checkbox', { name: 'I know the gain' }).check();
    await window.enter('Gain', '0');
    await window.enter('Read noise', '7');
    await expect(value('Result')).toHaveText(`${raw} ± 7 ADU`);
    await toggle('Dummy value').click();
    await window.enter('Dummy', String(raw + 1));
    await window.enter('Tolerance', '1');
    await expect(value('No result')).toHaveText('Error value');
    await toggle('Dummy value').click();
    await toggle('Own saturation value').click();
    await window.enter('Largest valid', String(raw - 1));
    await expect(value('No result')).toHaveText('Saturated');
    for (const name of ['Own saturation value', 'Dark', 'Flat field', 'Solid angle', 'Polarization']) {
      await toggle(name).click();
    }
    await page.mouse.click(...(await at(30, 50)));
    await expect(value('No result')).toHaveText('Masked (drawn)');
  });

  const name = `<b>Tuesday's</b> "run"`;
  await saveRun(window, name);
  const picture = await window.picture();
  const exported = await exportForPyfai(window);
  await step('Mask');
  const masked = await numberIn(value('Together'));
  expect(window.problems).toEqual([]);
  await window.app.close();

  await test.step('restart and reopen', async () => {
    window = await launch({ home: window.home });
    await window.page.getByRole('button', { name }).click();
    await window.button('Corrected').click();
    await window.step('Correct');
    await expect(window.page.getByRole('banner')).toContainText(`Saved as “${name}”`);
    expect(await window.picture()).toBe(picture);
    expect(contentsOf(await exportForPyfai(window))).toEqual(contentsOf(exported));
  });

  await test.step('pyFAI and fabio read the export', async () => {
    const { distance, poni1, poni2, rot1, rot2, wavelength } = planted.geometry;
    const [geometry] = ask('geometries', [[join(exported, 'geometry.poni'), planted.shape]]);
    expect(geometry).toMatchObject({ distance, poni1, poni2, rot1, rot2, wavelength, orientation: 3 });
    const mask = ask('mask', join(exported, 'mask.tif'));
    expect([mask.shape, mask.bad.length, mask.bad[0], mask.bad[999]]).toEqual([
      planted.shape,
      masked,
      20 * 600 + 30,
      39 * 600 + 79,
    ]);
  });

  await test.step('the window and the command line write the same series', async () => {
    const [fromWindow, fromCommand] = [join(scratch(), 'a.h5'), join(scratch(), 'b.h5')];
    await window.button('Export').click();
    await window.choose('Export the series…', fromWindow);
    await expect(window.page.getByText(`Wrote ${fromWindow}`)).toBeVisible();
    fiducialJson(['correct', '--recipe', join(exported, 'recipe.json'), '--variance', '--out', fromCommand]);
    for (const dataset of ['/entry/data/data', '/entry/data/variance']) {
      expect(ask('digest', fromWindow, dataset)).toEqual(ask('digest', fromCommand, dataset));
    }
    expect(fiducialJson(['runs', 'list'], { env: { FIDUCIAL_HOME: window.home } }).runs).toMatchObject([{ name }]);
  });
  expect(window.problems).toEqual([]);
  await window.app.close();
});

test('the real PILATUS image takes its Dioptas PONI with the rows flipped', async () => {
  test.skip(!realData, 'FIDUCIAL_REAL_DATA is not set');
  const image = real('pilatus1m-ceo2/CeO2_Pilatus1M.tif');
  const window = await reopen(image);
  const { page, value } = window;
  await expect(value('Masked')).toHaveText(/73\s533/);
  await window.step('Geometry');
  await window.choose('Load a PONI…', image.replace('.tif', '.poni'));
  await expect(page.getByText(/rings showed that its rows are flipped/)).toBeVisible();
  await expect(value('Orientation')).toHaveText('2, rows flipped');

  const exported = await exportForPyfai(window);
  const offsets = ask('ring_offsets', join(exported, 'geometry.poni'), join(exported, 'mask.tif'), image);
  expect(Math.max(...offsets.map(Math.abs))).toBeLessThan(1.5);
});

test('the real EIGER master opens, with its warning, and steps through its frames', async () => {
  test.skip(!realData, 'FIDUCIAL_REAL_DATA is not set');
  const window = await reopen();
  await window.choose('Open frames…', real('eiger-assembled/example_1_master.h5'));
  await expect(window.value('Range')).toHaveText('0 to 22 ADU');
  await expect(window.page.getByRole('list', { name: 'Warnings' })).toContainText('its data hold 2');
  await window.button('Next frame').click();
  await expect(window.value('Range')).toHaveText('0 to 21 ADU');

  await window.step('Mask');
  await window.page.getByRole('checkbox', { name: "Mask the first frame's error pixels" }).check();
  await expect(window.value('Errors of the first frame')).toHaveText('557');
  const exported = await exportForPyfai(window);
  expect(ask('mask', join(exported, 'mask.tif')).bad).toHaveLength(664_248 + 557);
});
