import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { startWriter } from '../support/live-writer.ts';
import { scratch } from '../support/paths.ts';
import { sharedWindow } from '../support/shared-window.ts';
import { launch } from '../support/window.ts';

const reopen = sharedWindow();

const shape = [60, 80];
const pixels = shape[0] * shape[1];
const poni = textFile('geometry.poni', poniG({ Poni1: 0.004, Poni2: 0.005 }));

async function openInPatterns(frames: string) {
  const window = await reopen();
  await window.choose('Open frames…', frames);
  await window.step('Correct');
  await window.choose('Load a PONI…', poni);
  await window.step('Patterns');
  await window.page.getByRole('checkbox', { name: 'Divide by the solid angle' }).click();
  await window.enter('Bins', '20');
  return window;
}

test('a series is normalised, freed of its background, and saved as a file for each pattern', async () => {
  const monitors = [1, 2, 4, 8];
  const window = await openInPatterns(
    imageFile('uint16', [4, ...shape], (at) => 130 * monitors[Math.floor(at / pixels)]),
  );
  const { page, button, choose } = window;
  const select = (name: string, option: string) => page.getByRole('combobox', { name }).selectOption(option);
  const group = (name: string) => page.getByRole('group', { name, exact: true });

  await choose('Load a table…', textFile('short.csv', 'i0\n1\n2\n'));
  await expect(page.getByText(/has 2 rows, but .* has 4 frames/)).toBeVisible();
  await choose('Load a table…', textFile('scan.csv', `i0;T\n${monitors.map((i0, at) => `${i0};2${at},5`).join('\n')}`));
  await select('Divide by', 'i0');
  await choose(
    'Choose the background frames',
    imageFile('uint16', shape, () => 100),
  );
  await expect(page.getByText(/has no frame value "i0"/)).toBeVisible();
  await choose('Load a table of its values…', textFile('empty.csv', 'i0\n2\n'));
  await expect(window.toggle('Background')).toBeChecked();
  await page.getByRole('slider', { name: 'Background scale' }).fill('1.6');
  await button('Add a sector').click();
  await button('Add a sector').click();
  await expect(group('Pattern')).toContainText('75° to 105°');

  const out = scratch();
  await select('Text format', 'xy');
  await choose('Save a file for each pattern', out);
  await expect(page.getByText(`Wrote 4 patterns to ${out}.`)).toBeVisible();
  expect(readdirSync(out)).toHaveLength(8);
  // 130 - 1.6 × 100 / 2
  expect(readFileSync(join(out, 'image-000002-1.xy'), 'utf8')).toMatch(
    /Value T: 22\.5[^]*^[\d.]+ (50|50\.0000\d*|49\.9999\d*)$/m,
  );
  await select("The waterfall's axis", 'T');
  await button('Frame values').click();
  await window.enter('Scale', '1');
  await expect(group('Waterfall')).toContainText('Out of date');

  await button('Pattern').click();
  await select('Radial unit', 'qip_nm^-1');
  await expect(group('Pattern')).toContainText('needs the angle of incidence');
  await window.enter('Incidence', '0.2');
  await button('Unwrapped').click();
  await expect(group('Unwrapped')).toContainText('Frame 0, unwrapped');
  await select('Radial unit', 'q_nm^-1');
  await page.getByRole('checkbox', { name: 'Space the bins logarithmically' }).click();
  await expect(group('Pattern')).toContainText('Pattern of frame 0');

  const frames = scratch();
  await button('Export').click();
  await select('Form of the corrected series', 'TIFF files');
  await choose('Export the series…', frames);
  await expect.poll(() => readdirSync(frames)).toEqual([0, 1, 2, 3].map((index) => `image-00000${index}.tif`));

  await window.menu('undo');
  await expect(page.getByRole('checkbox', { name: 'Space the bins logarithmically' })).not.toBeChecked();
  await window.keptRecipe(({ integration }) => integration.unit === 'q_nm^-1' && !integration.logarithmic);
  expect(window.problems).toEqual([]);
  await window.app.close();

  const again = await launch({ home: window.home, restore: true });
  await expect(again.toggle('Normalise')).toBeChecked();
  await expect(again.toggle('Background')).toBeChecked();
  await expect(again.page.getByRole('group', { name: 'Pattern', exact: true })).toContainText('Pattern of frame 0');
  await again.app.close();
});

test('the waterfall grows while a detector writes', async () => {
  const writer = startWriter('swmr');
  await writer.append();
  const { page, button } = await openInPatterns(writer.file);
  const waterfall = page.getByRole('group', { name: 'Waterfall', exact: true });
  await page.getByRole('checkbox', { name: 'Go on as new frames arrive' }).click();
  await button('Integrate series').click();
  await expect(waterfall).toContainText('1 frame');
  for (const frames of [2, 3]) {
    expect(await writer.append()).toBe(frames);
    await expect(waterfall).toContainText(`${frames} frames`);
  }
  expect(await writer.stop()).toBe(0);
  await button('Stop following').click();
  await expect(button('Integrate series')).toBeEnabled();
  await expect(waterfall).toContainText('Save as HDF5');
});
