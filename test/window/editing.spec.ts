import { expect, test } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { sharedWindow } from '../support/shared-window.ts';
import type { Window } from '../support/window.ts';

const reopen = sharedWindow();
let window: Window;
test.beforeEach(async () => {
  window = await reopen(imageFile('uint16', shapeG, (i) => 10 + (i % 7)));
  await expect(window.value('Valid pixels')).toHaveText(/196\s608/);
});

test('a shape can be moved, reshaped, typed and deleted, and each of those undone', async () => {
  const { page, button, drag, field, value } = window;
  const at = (row, column) => window.screenPoint(shapeG, row, column);
  await window.step('Mask');
  await button('Rectangle').click();
  await drag(await at(60, 80), await at(40, 50));
  await expect(value('Drawn')).toHaveText('600');
  await button('Select').click();
  await drag(await at(50, 60), await at(50, 0));
  await expect(field('Left')).toHaveValue('-10');
  await expect(value('Drawn')).toHaveText('400');
  await drag(await at(60, 20), await at(70, 30));
  await expect(value('Drawn')).toHaveText('900');
  await window.enter('Height', '1');
  await expect(value('Drawn')).toHaveText('30');
  await window.image.press('Delete');
  await expect(value('Drawn')).toHaveText('0');
  for (const count of ['30', '900', '400', '600']) {
    await page.keyboard.press('Control+z');
    await expect(value('Drawn')).toHaveText(count);
  }
  await button('Redo').click();
  await expect(value('Drawn')).toHaveText('400');
});

test('a number that is left unfinished does not stay in force', async () => {
  const { page, field } = window;
  await window.step('Correct');
  await window.page.getByRole('region', { name: 'Variance' }).getByRole('button').click();
  await page.getByRole('checkbox', { name: 'I know the gain' }).check();
  await field('Gain').selectText();
  await page.keyboard.type('65,535\n');
  await expect(page.getByRole('alert')).toContainText('the comma could mean either');
  await page.keyboard.press('Tab');
  await expect(field('Gain')).toHaveValue('1');
});

test('bad files are refused with their name and the cause, and the work stays', async () => {
  const { page, choose } = window;
  const alert = page.getByRole('alert');
  const before = await window.picture();
  await choose('Open frames…', textFile('cut.tif', 'II*\0'));
  await expect(alert).toContainText(/cut\.tif: .*TIFF/);
  await window.step('Correct');
  await choose(
    'Load a dark…',
    imageFile('uint16', [512, 384], () => 0),
  );
  await expect(alert).toContainText(/image\.h5: this dark is 512 × 384.*384 × 512/);
  await expect(window.toggle('Dark')).not.toBeChecked();
  await choose('Load a PONI…', textFile('new.poni', poniG({ version: 99 })));
  await expect(alert).toContainText(/new\.poni, line 1: is PONI version 99/);
  expect(await window.picture()).toBe(before);
});

test('an ambiguous file asks for its dataset, and a frame without data shows none', async () => {
  const { page, choose, button, value } = window;
  const folder = scratch();
  python('oracle/imperfect_files.py', folder);
  await choose('Open frames…', join(folder, 'two-datasets.h5'));
  await button('two-datasets.h5::/b/c').click();
  await expect(value('Range')).toHaveText('2 to 2 ADU');
  await choose('Open frames…', join(folder, 'unwritten.h5'));
  await expect(value('Frames')).toHaveText('4, 2 without data');
  await button('Next frame').click();
  await expect(page.getByRole('alert')).toContainText('Frame 1 has no data');
  await expect(window.image.locator('canvas')).toHaveCount(0);
});

test('an export asks before it replaces files', async () => {
  const { inMain, page, button, choose } = window;
  const folder = scratch();
  const mask = textFile('mask.tif', 'earlier', folder);
  for (const response of [0, 1]) {
    await inMain(({ dialog }, answer) => {
      globalThis.asked = new Promise((done) => {
        dialog.showMessageBox = async (_window, { detail }) => (done(detail), { response: answer });
      });
    }, response);
    expect(readFileSync(mask, 'utf8')).toBe('earlier');
    // The dialog is still open after Cancel.
    if (response === 0) await button('Export').click();
    await choose('Export for pyFAI…', folder);
    expect(await inMain(() => globalThis.asked)).toContain(mask);
    await expect(page.getByText('Exporting…')).toBeHidden();
  }
  await expect(page.getByRole('dialog', { name: 'Exported' })).toContainText('There is no geometry');
  expect(readFileSync(mask, 'latin1')).toMatch(/^II\*/);
});
