import { expect, test } from '@playwright/test';
import { join } from 'node:path';
import { imageFile, shapeG } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { keptWork, launch, type Window } from '../support/window.ts';

const frames = (name: string, shape = shapeG) => imageFile('uint16', shape, (at) => at % 50, join(scratch(), name));

/** A rectangle of 20 rows and so many columns. */
async function draw(window: Window, top: number, columns: number) {
  await window.step('Mask');
  await window.button('Rectangle').click();
  await window.drag(
    await window.screenPoint(shapeG, top, 10),
    await window.screenPoint(shapeG, top + 20, 10 + columns),
  );
}

async function quit(window: Window) {
  expect(window.problems).toEqual([]);
  await window.app.close();
}

test('two windows on one home each keep their own work, with its undo', async () => {
  const file = frames('shared.h5');
  const first = await launch({ args: [file] });
  const { home } = first;
  await first.keptRecipe(Boolean);
  const second = await launch({ home, restore: true, args: [file] });
  await draw(second, 100, 5);
  await draw(first, 10, 40);
  await draw(first, 50, 10);
  await second.step('Geometry');
  await expect.poll(() => keptWork(home).map(({ step }) => step)).toEqual(['Mask', 'Geometry']);
  for (const window of [first, second]) await quit(window);

  const again = await launch({ home, restore: true });
  await expect(again.value('Drawn')).toHaveText('1000');
  await again.button('Undo').click();
  await expect(again.value('Drawn')).toHaveText('800');
  const other = await launch({ home, restore: true });
  await expect(other.page.getByText('as you left it')).toBeVisible();
  await other.step('Mask');
  await expect(other.value('Drawn')).toHaveText('100');
  for (const window of [again, other]) await quit(window);
});

test('unsaved work stays within reach after other frames, Close and a start with a file name', async () => {
  const [file, other] = [frames('masked.h5'), frames('other.h5', [30, 40])];
  let window = await launch({ args: [file] });
  const { home } = window;
  await draw(window, 10, 40);
  await window.page.keyboard.press('Control+s');
  await window.field('Notes').fill('half a thought');
  // At once, so that the last change is kept only as the window closes.
  await quit(window);

  window = await launch({ home, restore: true, args: [other] });
  await expect(window.page).toHaveTitle(/^other\.h5/);
  await window.step('Geometry');
  await window.page.getByRole('combobox', { name: 'Calibrant' }).selectOption('CeO2');
  await window.button('Rings').click();
  await window.button('Pick').click();
  await window.page.keyboard.press('Control+w');
  await quit(window);

  window = await launch({ home, restore: true });
  const { page, button, value } = window;
  await page.getByRole('list', { name: 'Recent files' }).getByText('masked.h5').click();
  await window.step('Mask');
  await expect(value('Drawn')).toHaveText('800');
  await page.keyboard.press('Control+s');
  await expect(window.field('Notes')).toHaveValue('half a thought');
  await page.keyboard.press('Escape');
  await button('Undo').click();
  await expect(value('Drawn')).toHaveText('0');
  await button('Redo').click();

  await test.step('frames that are opened again bring their work, and no tool of the last', async () => {
    for (const isFirst of [true, false]) {
      await page.keyboard.press('Control+w');
      await window.choose('Open frames…', other);
      await window.step('Geometry');
      await expect(page.getByRole('combobox', { name: 'Calibrant' })).toHaveValue('CeO2');
      await button('Rings').click();
      await expect(button('Pick')).toHaveAttribute('aria-pressed', 'false');
      if (isFirst) await button('Pick').click();
    }
  });

  await window.menu('earlierWork');
  await button('Discard the work on masked.h5').click();
  await button('Keep it').click();
  expect(keptWork(home).map(({ series }) => series.name)).toContain('masked.h5');
  await button('Discard the work on masked.h5').click();
  await button('Discard it').click();
  await expect(page.getByRole('dialog')).toContainText('There is none yet.');
  await quit(window);
});
