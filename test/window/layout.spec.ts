// What the window shows, and the room that it takes, at 1280 × 720.
import { expect, test } from '@playwright/test';
import { join } from 'node:path';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { darksFile, powderFile } from '../support/scenes.ts';
import { sharedWindow } from '../support/shared-window.ts';

const reopen = sharedWindow();

test('notices cover nothing and move nothing, and a plot with nothing to show takes no room', async () => {
  const window = await reopen(powderFile(), textFile('g.poni', poniG()));
  const { page, image } = window;
  const plots = page.getByRole('region', { name: 'Plots' });
  await expect(window.value('Distance \\(mm\\)')).toBeVisible();
  await window.step('Maps');
  await expect(plots).toBeHidden();

  await window.step('Patterns');
  await expect(plots.getByRole('application', { name: /^Intensity \(ADU\)/ })).toBeVisible();
  const before = await image.boundingBox();
  await window.field('Bins').fill('many');
  await page.keyboard.press('Tab');
  const notice = await page.getByRole('alert').filter({ hasText: 'was not taken' }).boundingBox();
  const main = await page.getByRole('main').boundingBox();
  expect(notice.x).toBeGreaterThanOrEqual(main.x + main.width);
  expect(await image.boundingBox()).toEqual(before);
  await expect(window.field('Bins')).toBeInViewport({ ratio: 1 });

  await test.step('one bin is a point', async () => {
    await window.enter('Bins', '1');
    const colouredPixels = () =>
      plots.locator('canvas').evaluate((canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((blue, at) => at % 4 === 2 && data[at + 1] === 255 && blue > data[at - 2] + 100).length;
      });
    await expect(plots.getByRole('group', { name: 'Pattern' })).toHaveAttribute('aria-busy', 'false');
    await expect.poll(colouredPixels).toBeGreaterThan(8);
    await expect.poll(colouredPixels).toBeLessThan(40);
  });

  await window.step('Geometry');
  await page.getByRole('combobox', { name: 'Calibrant' }).selectOption('CeO2');
  await window.button('Edit the values').click();
  await window.enter('PONI 1', '170');
  await expect(plots).toContainText('No rings near their predicted places');
  expect((await plots.boundingBox()).height).toBeLessThan(70);
});

test("a folder's series names the file on show, and its colour limits stay in order", async () => {
  const folder = scratch();
  for (const frame of [8, 9, 10]) imageFile('uint16', [20, 30], (at) => frame + at, join(folder, `scan_${frame}.h5`));
  const window = await reopen(folder);
  await window.enter('Frame number', '2');
  await expect(window.page.getByRole('banner')).toContainText('Frame 2 is in scan_10.h5');

  await window.settled();
  const upper = await window.field('Upper limit').inputValue();
  await window.enter('Upper limit', '-5');
  await expect(window.page.getByRole('alert')).toContainText('It must be above the lower limit');
  await expect(window.page.getByRole('alert')).toBeInViewport({ ratio: 1 });
  await window.page.keyboard.press('Escape');
  await expect(window.field('Upper limit')).toHaveValue(upper);
  await window.button('Corrected').click();
  await expect(window.page.getByRole('group', { name: 'Colour bar' })).toContainText('ADU');
});

test('the Frames plot goes from darks with frames left out to other darks', async () => {
  const [first, second] = [1, 2].map((seed) =>
    darksFile(join(scratch(), `darks-${seed}.h5`), 100 * seed, seed, [40, 60]),
  );
  const window = await reopen(first);
  const plot = window.page.getByRole('figure', { name: 'Intensity' });
  await window.step('Maps');
  await window.choose('Choose the darks', first);
  await plot.getByRole('combobox').selectOption('Darks');
  for (const darks of [second, first]) {
    await window.enter('Left out', '1');
    await expect(plot).toContainText('Kept');
    await window.choose('Choose the darks', darks);
    await expect(window.field('Left out')).toHaveValue('');
    await expect(plot.locator('canvas')).toBeVisible();
  }
});
