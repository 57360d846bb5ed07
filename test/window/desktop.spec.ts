import { expect, test } from '@playwright/test';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { geometryOutputs } from '../../electron/core/exports/geometry-outputs.ts';
import { geometrySchema } from '../../electron/model/geometry/geometry.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { hexrdInstrument } from '../support/geometry-files.ts';
import { scratch } from '../support/paths.ts';
import { launch, type Window } from '../support/window.ts';

let window: Window;
test.afterEach(async () => {
  expect(window.problems).toEqual([]);
  await window.app.close();
});

const frames = (name = 'image.h5') => imageFile('uint16', [3, ...shapeG], (at) => at % 50, join(scratch(), name));

test('in French, a comma and a point typed key by key give the same number', async () => {
  const env = { LANG: 'fr_FR.UTF-8', LANGUAGE: 'fr_FR', LC_ALL: 'fr_FR.UTF-8' };
  window = await launch({ env, args: ['--lang=fr-FR', frames()] });
  const { page, field } = window;
  expect(await page.evaluate(() => (1.5).toLocaleString(navigator.language))).toBe('1,5');
  await window.step('Correct');
  await page.getByRole('region', { name: 'Variance' }).getByRole('button').click();
  await page.getByRole('checkbox', { name: 'I know the gain' }).check();
  for (const [name, typed] of [
    ['Gain', '1,54'],
    ['Read noise', '1.54'],
  ]) {
    await field(name).selectText();
    await page.keyboard.type(typed, { delay: 20 });
    await expect(field(name)).toHaveValue(typed);
    await page.keyboard.press('Tab');
    await expect(field(name)).toHaveValue('1.54');
  }
  await window.choose('Load a PONI…', textFile('comma.poni', poniG({ Distance: '0,1' })));
  await expect(page.getByRole('alert')).toContainText(/comma\.poni, line 4: Distance has a decimal comma/);
  const { noise, geometry } = await window.keptRecipe((recipe) => recipe.geometry);
  expect([noise.gain, noise.readNoise, geometry.distance]).toEqual([1.54, 1.54, 0.1]);

  const folder = scratch();
  await window.button('Export').click();
  await window.choose('Export for pyFAI…', folder);
  await window.button('Done').click();
  expect(readFileSync(join(folder, 'geometry.poni'), 'utf8')).toMatch(/^Distance: 0\.1$/m);
});

test("another program's geometry is dropped, and one of its images is chosen", async () => {
  window = await launch({ args: [imageFile('uint16', [200, 160], (at) => at % 50, join(scratch(), 'ceria_ff1.h5'))] });
  const groupIs = (name) => window.keptRecipe(({ geometry }) => geometry?.detector.groups[0].name === name);
  await window.keptRecipe(({ series }) => series);
  await window.step('Geometry');
  await window.drop(textFile('instrument.yml', stringify(hexrdInstrument)));
  await expect(window.page.getByText(/taken for ff1, by their name/).first()).toBeVisible();
  await groupIs('ff1');
  await window.button('ff2').click();
  const { geometry } = await groupIs('ff2');
  expect(geometry.detector.panels.map(({ name }) => name)).toEqual(['ff2_0', 'ff2_1']);

  // It holds a frame too, which must not take the place of those that are open.
  const file = join(scratch(), 'fitted.nxs');
  await geometryOutputs(
    geometrySchema.parse({ ...geometry, beam: { wavelength: 1e-10 } }),
    [200, 160],
    file,
  ).geometry.write(file);
  await window.drop(file);
  const { series } = await window.keptRecipe((recipe) => recipe.geometry.source === file);
  expect(JSON.stringify(series.files)).toContain('ceria_ff1.h5');
});

test('work survives a killed application, moved files and a damaged record', async () => {
  const file = frames();
  window = await launch({ args: [file] });
  const { home } = window;
  await window.button('Next frame').click();
  await window.step('Mask');
  await window.button('Rectangle').click();
  await window.drag(await window.screenPoint(shapeG, 10, 10), await window.screenPoint(shapeG, 30, 50));
  await window.keptRecipe(({ mask }) => mask.shapes.length === 1);
  process.kill(await window.inMain(() => process.pid), 'SIGKILL');

  window = await launch({ home, restore: true });
  await expect(window.value('Drawn')).toHaveText('800');
  await expect(window.field('Frame number')).toHaveValue('1');
  const colourMap = () => window.page.getByRole('combobox', { name: 'Colour map' });
  await window.button('Display').click();
  await colourMap().selectOption('cividis');
  await window.app.close();

  const moved = join(scratch(), 'moved.h5');
  renameSync(file, moved);
  window = await launch({ home, restore: true });
  await expect(window.page.getByText('Your edits are still here')).toContainText('image.h5');
  await window.drop(moved);
  await expect(window.value('Drawn')).toHaveText('800');
  await window.button('Display').click();
  await expect(colourMap()).toHaveValue('cividis');
  await window.app.close();

  const damaged = join(home, 'work', readdirSync(join(home, 'work'))[0]);
  writeFileSync(damaged, '{"recipe": ');
  window = await launch({ home, restore: true });
  await expect(window.page.getByRole('alert')).toContainText('could not be restored');
  expect(readFileSync(`${damaged}.unreadable`, 'utf8')).toBe('{"recipe": ');
});

test('frames opened while a restore waits for its files leave the kept work to Undo', async () => {
  window = await launch({ args: [frames()] });
  const { page, inMain } = window;
  await window.step('Mask');
  await window.button('Invert').click();
  await window.keptRecipe(({ mask }) => mask.shapes.length === 1);
  // Slow storage: the first series is answered only when the test says so.
  await inMain(({ ipcMain }) => {
    const channel = 'fiducial:openSeries';
    const answer = ipcMain._invokeHandlers.get(channel);
    ipcMain.removeHandler(channel);
    ipcMain.handle(channel, async (...call) => {
      if (!globalThis.release) await new Promise((done) => (globalThis.release = done));
      return answer(...call);
    });
  });
  await page.reload();
  await expect.poll(() => inMain(() => !!globalThis.release)).toBe(true);
  await window.drop(frames('other.h5'));
  await expect(page).toHaveTitle(/^other\.h5/);
  await inMain(() => globalThis.release());
  await expect(page.getByText('Undo leads back')).toBeVisible();
  await expect(page).toHaveTitle(/^other\.h5/);
  await window.button('Undo').click();
  await window.step('Mask');
  await expect(window.value('Together')).toHaveText(/196\s608/);
});

test('a page that crashes comes back with its work', async () => {
  window = await launch({ args: [frames()] });
  await window.step('Mask');
  await window.button('Invert').click();
  await window.keptRecipe(({ mask }) => mask.shapes.length === 1);
  const metrics = await window.inMain(({ app }) => app.getAppMetrics());
  process.kill(metrics.find(({ type }) => type === 'Tab').pid, 'SIGKILL');
  await expect
    .poll(() => readFileSync(join(window.home, 'fiducial.log'), 'utf8'))
    .toMatch(/page ended.*as you left it/s);
  // Playwright does not attach to the new page.
  const text = () =>
    window.inMain(({ webContents }) => webContents.getAllWebContents()[0].executeJavaScript('document.body.innerText'));
  await expect.poll(text).toMatch(/Together\s+196\s608/);
});

test('drops, recent files, menus, shortcuts, themes and the log, on a high-DPI screen', async () => {
  window = await launch({ args: ['--force-device-scale-factor=1.5'] });
  const { page, button, inMain, menu, value } = window;
  await expect(button('Open the demo')).toBeVisible();
  await window.drop(frames('first <b>.h5'), textFile('g.poni', poniG()));
  await expect(page.getByRole('complementary', { name: 'Geometry' })).toBeVisible();
  await window.settled();
  const canvas = window.image.locator('canvas').first();
  const perCssPixel =
    (await canvas.evaluate(({ width }: HTMLCanvasElement) => width)) / (await canvas.boundingBox()).width;
  expect(perCssPixel).toBeCloseTo(1.5, 2);
  await window.keptRecipe(({ geometry }) => geometry?.distance === 0.1);

  await page.keyboard.press('Control+3');
  await expect(page.getByRole('complementary', { name: 'Mask' })).toBeVisible();
  await menu('close');
  await page.getByRole('list', { name: 'Recent files' }).getByRole('button', { name: 'first <b>.h5' }).click();
  await expect(page).toHaveTitle(/^first <b>\.h5/);
  await page.keyboard.press('Control+w');
  await expect(page).toHaveTitle('Fiducial');
  await inMain(({ Menu }) => void Menu.getApplicationMenu().getMenuItemById('recent').submenu.items[0].click());
  await expect(page).toHaveTitle(/^first <b>\.h5/);

  await page.keyboard.press('F1');
  await expect(value('Undo', page.getByRole('dialog'))).toHaveText('Ctrl+Z');
  await page.keyboard.press('Escape');

  await page.emulateMedia({ colorScheme: null });
  for (const [theme, colour] of [
    ['light', 'rgb(255, 255, 255)'],
    ['dark', 'rgb(26, 31, 40)'],
  ]) {
    await menu(`${theme}Theme`);
    await expect(page.locator('body')).toHaveCSS('background-color', colour);
  }
  expect(JSON.parse(readFileSync(join(window.home, 'preferences.json'), 'utf8')).theme).toBe('dark');

  await window.drop(textFile('cut.tif', 'II*\0'));
  await expect(page.getByRole('alert')).toContainText('cut.tif');
  await inMain(({ shell }) => void (shell.openPath = async (path) => ((globalThis.opened = path), '')));
  await menu('openLog');
  expect(readFileSync(await inMain(() => globalThis.opened), 'utf8')).toMatch(/start: Fiducial.*error: .*cut\.tif/s);
});
