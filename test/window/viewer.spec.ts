import { expect, test } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { sharedWindow } from '../support/shared-window.ts';
import type { Window } from '../support/window.ts';

// Frame f holds 1000·f + 30·row + column, so that every number says where it is from.
const shape: [number, number] = [20, 30];
const frames = imageFile('int32', [4, ...shape], (at) => 1000 * Math.floor(at / 600) + (at % 600));

const reopen = sharedWindow();
let window: Window;
test.beforeEach(async () => {
  window = await reopen(frames);
  await expect(window.value('Valid pixels')).toHaveText('600');
});

const at = (row: number, column: number) => window.screenPoint(shape, row, column);
const status = () => window.page.getByRole('contentinfo');

async function save(menu: string, item: string) {
  const file = join(scratch(), 'saved');
  await window.button(menu).click();
  await window.choose(item, file);
  await expect(window.page.getByText(`Wrote ${file}`)).toBeVisible();
  return readFileSync(file);
}
const sizeOf = (png: Buffer) => [png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)];

test('numbers in the pixels, colours, limits, profiles, regions and saved files', async () => {
  const { page, button, field, drag, image, value } = window;
  const [x, y] = await at(5.5, 7.5);
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -400);
  const number = image.locator('text').filter({ hasText: /^157$/ });
  await expect(number).toBeVisible();
  const box = await number.boundingBox();
  expect(Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y)).toBeLessThan(4);
  await button('Fit the image').click();

  const pictures = new Set([await window.picture()]);
  await button('Display').click();
  for (const [name, option] of [
    ['Scale', 'sqrt'],
    ['Scale', 'linear'],
    ['Colour map', 'cividis'],
  ]) {
    await page.getByRole('combobox', { name }).selectOption(option);
    pictures.add(await window.picture());
  }
  await page.keyboard.press('Escape');
  const automatic = await window.picture();
  const handle = await page.getByRole('slider', { name: 'Brightest value' }).boundingBox();
  await drag([handle.x + 8, handle.y + 6], [handle.x + 8, handle.y + 200]);
  expect(Number(await field('Upper limit').inputValue())).toBeLessThan(400);
  expect(pictures.add(await window.picture()).size).toBe(5);
  await button('Auto').click();
  expect(await window.picture()).toBe(automatic);

  await button('Region statistics').click();
  await drag(await at(2, 4), await at(4, 8));
  const region = page.getByRole('region', { name: 'Region statistics' });
  await expect(region).toContainText('8 valid pixels of 8');
  await expect(value('Mean', region)).toHaveText('80.5');

  await button('Line profile').click();
  await drag(await at(3.5, 2.5), await at(6.5, 2.5));
  await expect(field('To row')).toHaveValue('6');
  await expect
    .poll(async () => String(await save('Save the plot', 'Save as CSV…')))
    .toBe('Distance (px),Raw (ADU)\n0,92\n1,122\n2,152\n3,182\n');
  expect(sizeOf(await save('Save the plot', 'Save as PNG…'))[1]).toBeGreaterThan(400);
  const stage = await image.boundingBox();
  const [format, width, height] = sizeOf(await save('Save the image', 'Save the view as PNG…'));
  expect([format, width > stage.width, height]).toEqual(['PNG', true, Math.round(stage.height)]);
  await button('Display').click();
  await button('Rotate the view').click();
  expect(sizeOf(await save('Save the image', 'Save the whole image as PNG…'))).toEqual(['PNG', 20, 30]);
});

test('playback, sum and maximum, the split view and the maps of corrections', async () => {
  const { page, button, choose, field, image, value } = window;
  await button('Play').click();
  await expect.poll(() => field('Frame number').inputValue(), { intervals: [30] }).toBe('3');
  await expect.poll(() => field('Frame number').inputValue(), { intervals: [30] }).toBe('1');
  await button('Pause').click();
  await window.enter('Frame number', '2');

  for (const [name, text] of [
    ['Sum', 'Sum of 4 raw frames 6628'],
    ['Max', 'Maximum of 4 raw frames 3157'],
  ]) {
    await button(name).click();
    await expect(button(name)).toHaveAttribute('aria-pressed', 'true');
    await page.mouse.move(...(await at(5.5, 7.5)));
    await expect(status()).toContainText(text);
  }
  await button('Close the map').click();

  await window.step('Correct');
  await choose(
    'Load a dark…',
    imageFile('float32', shape, (pixel) => pixel),
  );
  await expect(window.toggle('Dark')).toBeChecked();
  await choose('Load a PONI…', textFile('g.poni', poniG()));
  await window.toggle('Solid angle').click();
  await window.toggle('Solid angle').click();
  await page.mouse.click(...(await at(5.5, 7.5)));
  await expect(value('− dark')).toHaveText('157 ADU');
  await expect(value('Result')).toHaveText('2000 ± 44.7 ADU');

  // After the dark the frame is flat, and before it a ramp.
  await button('Compare before and after').click();
  await expect(image.locator('canvas')).toHaveCount(2);
  await page.mouse.move(...(await at(5.5, 7.5)));
  await page.mouse.wheel(0, -600);
  await expect(image.locator('.before text').filter({ hasText: /^2157$/ })).toHaveCount(1);
  await expect(image.locator('> svg > text').first()).toHaveText('2000');
  const divider = page.getByRole('slider', { name: 'Divider between raw and corrected' });
  const { x, y } = await divider.boundingBox();
  await window.drag([x + 7, y + 40], [x - 150, y + 40]);
  expect(Number(await divider.getAttribute('aria-valuenow'))).toBeLessThan(35);

  await button('View the map: Dark').click();
  await expect(value('Dark')).toHaveText('157 ADU');
  await window.toggle('Dark').click();
  await expect(button('Close the map')).toBeHidden();
  await expect(value('Result')).toHaveText('2157 ± 46.4 ADU');
});
