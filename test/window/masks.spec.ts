import { expect, test } from '@playwright/test';
import { join } from 'node:path';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { ask, python } from '../support/python.ts';
import { sharedWindow } from '../support/shared-window.ts';
import { numberIn, type Window } from '../support/window.ts';

const reopen = sharedWindow();
let window: Window;

async function exportFor(receiver: string) {
  const folder = scratch();
  await window.button('Export').click();
  await window.page.getByRole('radio', { name: receiver }).check();
  await window.choose(`Export for ${receiver}…`, folder);
  await window.button('Done').click();
  return folder;
}

const checkbox = (name: string) => window.page.getByRole('checkbox', { name });

test('a mask of 90 pixels in 100 keeps its polarity through import, export and import', async () => {
  const isKept = (at: number) => at < 10;
  window = await reopen(imageFile('uint16', [10, 10], (at) => (isKept(at) ? 5 : 1000)));
  const { page, button, choose, step, value } = window;
  const expectMean = async (mean: string) => {
    await step('Series');
    await expect(value('Mean')).toHaveText(`${mean} ADU`);
    await step('Mask');
  };

  await step('Mask');
  await choose(
    'Import a mask…',
    imageFile('uint8', [10, 10], (at) => Number(!isKept(at))),
  );
  await expect(value('Pixels that it masks')).toHaveText('90');
  await page.getByRole('radio', { name: 'Zero is bad as in DIALS' }).check();
  await expect(value('Pixels that it masks')).toHaveText('10');
  await button('Cancel').click();
  await expect(value('Together')).toHaveText('0');

  await choose(
    'Import a mask…',
    imageFile('uint8', [10, 10], (at) => Number(isKept(at))),
  );
  await page.getByRole('radio', { name: 'Zero is bad as in DIALS' }).check();
  await button('Use this mask').click();
  await expectMean('5');

  const exported = [join(await exportFor('pyFAI'), 'mask.tif'), join(await exportFor('Dioptas'), 'mask.mask')];
  for (const [index, file] of exported.entries()) {
    await choose('Import a mask…', file);
    await expect(checkbox('Flip the rows')).toBeChecked({ checked: index === 1 });
    await button('Use this mask').click();
    await expectMean('5');
  }
});

test('turning the view changes no data, and a mask of another shape is refused', async () => {
  window = await reopen(
    imageFile('uint16', shapeG, (at) => at % 100),
    textFile('g.poni', poniG()),
  );
  const { page, button, step, value } = window;
  await expect(page.getByRole('complementary', { name: 'Geometry' })).toBeVisible();
  await step('Mask');
  await button('Rectangle').click();
  await button('Add one at the centre of the view').click();
  for (const [name, typed] of Object.entries({ Top: '2', Left: '5', Height: '1', Width: '1' })) {
    await window.enter(name, typed);
  }
  await expect(value('Drawn')).toHaveText('1');
  const recipe = await window.keptRecipe(({ mask }) => mask.shapes[0]?.width === 1);

  await button('Display').click();
  await button('Rotate the view').click();
  await page.keyboard.press('Escape');
  // Turned clockwise, the first pixel is at the top right.
  await page.mouse.move(...(await window.screenPoint([512, 384], 5.5, 381.5)));
  await expect(page.getByRole('contentinfo')).toContainText(/row 2, column 5 .*Masked \(drawn\)/);
  expect(await window.keptRecipe(Boolean)).toEqual(recipe);
  expect(ask('mask', join(await exportFor('pyFAI'), 'mask.tif')).bad).toEqual([2 * 512 + 5]);
  expect(ask('mask', join(await exportFor('Dioptas'), 'mask.mask')).bad).toEqual([381 * 512 + 5]);

  await window.choose(
    'Import a mask…',
    imageFile('uint8', [512, 384], () => 0),
  );
  await expect(page.getByRole('alert')).toContainText(/512 × 384.*384 × 512/);
  await expect(value('Together')).toHaveText('1');
});

test('a rectangle over a gap counts real pixels, and can be moved after its run is reopened', async () => {
  const file = join(scratch(), 'two-panels.h5');
  python('oracle/masks.py', 'write_two_panels', file);
  window = await reopen(file);
  const at = (row, column) => window.screenPoint([40, 82], row, column);
  await window.step('Mask');
  await window.button('Rectangle').click();
  await window.drag(await at(10, 30), await at(20, 50));
  await expect(window.value('Drawn')).toHaveText('180');
  await window.page.keyboard.press('Control+s');
  await window.page.keyboard.type('Over the gap\n');
  await expect(window.page.getByRole('banner')).toContainText('Saved as');

  await window.menu('close');
  await window.step('Series');
  await window.page.getByRole('button', { name: 'Over the gap' }).click();
  await expect(window.image).toBeVisible();
  await window.step('Mask');
  await window.drag(await at(15, 35), await at(15, 10));
  await expect(window.value('Drawn')).toHaveText('200');
  await window.page.keyboard.press('Control+z');
  await expect(window.value('Drawn')).toHaveText('180');
});

test('every tool and rule gives a mask that is the same on the screen, in the export and on the command line', async () => {
  const { files, planted } = fiducialJson(['demo', '--out', scratch()]);
  window = await reopen(files.recipe);
  const { page, button, drag, field, value } = window;
  const at = (row, column) => window.screenPoint(planted.shape, row, column);
  let drawn = 0;
  /** The drawn pixels change by this many, give or take a share of it. */
  async function expectChange(pixels: number, slack = 0.06) {
    await expect
      .poll(async () => Math.abs(((await numberIn(value('Drawn'))) - drawn) / pixels - 1))
      .toBeLessThan(slack);
    drawn = await numberIn(value('Drawn'));
  }
  await window.step('Mask');

  await button('Line').click();
  await drag(await at(450, 20), await at(450, 120));
  await expectChange(1000);
  await button('Select').click();
  await drag(await at(450, 120), await at(450, 170));
  await expectChange(500);
  await page.keyboard.press('e');
  await drag(await at(430, 60), await at(470, 60));
  await expectChange(-100);
  await page.keyboard.press('b');
  await drag(await at(20, 20), await at(20, 120));
  await expectChange(1000 + 25 * Math.PI);
  await button('Sector').click();
  await drag(await at(196, 217), await at(76, 317));
  await window.enter('Sweep', '90');
  await window.enter('Outer radius', '120');
  await window.enter('Inner radius', '100');
  await expectChange((Math.PI * (120 ** 2 - 100 ** 2)) / 4, 0.01);
  await checkbox('Unmasks what it covers').check();
  await expectChange((-Math.PI * (120 ** 2 - 100 ** 2)) / 4, 0.01);
  await button('Delete Sector 4').click();

  await button('Beamstop').click();
  await page.mouse.click(...(await at(196, 317)));
  await expect(button('Polygon 4')).toBeVisible();
  await page.mouse.move(...(await at(279, 560)));
  await expect(page.getByRole('contentinfo')).toContainText('Masked (drawn)');
  drawn = await numberIn(value('Drawn'));
  await button('Invert').click();
  await expectChange(480 * 600 - 2 * drawn, 1e-9);
  await page.keyboard.press('Control+z');
  await button('Grow').click();

  for (const rule of ['Threshold', 'Module edges', 'Ring outliers', 'Range of q']) {
    await button('Add a layer').click();
    await page.getByRole('group', { name: 'Add a layer' }).getByRole('button', { name: rule }).click();
    await expect.poll(() => numberIn(value(rule))).toBeGreaterThan(0);
  }
  await button('Threshold').click();
  const above = await numberIn(value('Threshold'));
  await page.getByRole('slider', { name: 'Threshold above' }).press('PageDown');
  await expect.poll(() => numberIn(value('Threshold'))).toBeGreaterThan(above);
  await field('Name of the layer').fill('<i>Hot</i>');
  await expect(value('<i>Hot</i>')).toBeVisible();

  const together = await numberIn(value('Together'));
  const shown = await window.picture();
  await button('Hide Range of q').click();
  expect(await window.picture()).not.toBe(shown);
  await expect(page.getByText('1 mask layer hidden, and still applied')).toBeVisible();
  expect(await numberIn(value('Together'))).toBe(together);
  await button('Show every layer').click();

  const exported = await exportFor('pyFAI');
  const { bad } = ask('mask', join(exported, 'mask.tif'));
  expect(bad).toHaveLength(together);
  const [png, corrected] = [join(scratch(), 'flags.png'), join(scratch(), 'corrected.h5')];
  await button('Flags').click();
  await window.settled();
  await button('Save the image').click();
  await window.choose('Save the whole image as PNG…', png);
  await expect(page.getByText(`Wrote ${png}`)).toBeVisible();
  expect(python('oracle/masks.py', 'coloured_in', png, '2fb5e8')).toEqual(bad);
  const { frames } = fiducialJson(['correct', '--recipe', join(exported, 'recipe.json'), '--out', corrected]);
  expect(frames.map(({ masked }) => masked)).toEqual(Array(10).fill(together));
});
