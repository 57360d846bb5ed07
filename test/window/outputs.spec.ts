import { expect, test } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { imageFiles } from '../../electron/core/exports/image-files.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { contentsOf } from '../support/folders.ts';
import { scratch } from '../support/paths.ts';
import { sharedWindow } from '../support/shared-window.ts';

const reopen = sharedWindow();

test('no export replaces what is open, and one that replaces another leaves none of it', async () => {
  const folder = scratch();
  await imageFiles.tiff.write(join(folder, 'mask.tif'), shapeG, new Uint8Array(shapeG[0] * shapeG[1]).fill(1, 0, 9));
  const frames = imageFile('uint16', shapeG, (i) => i % 97, join(folder, 'frames.h5'));
  const files = [frames, textFile('g.poni', poniG(), folder), join(folder, 'mask.tif')];
  const recipe = { version: 1, series: { files: [frames] }, mask: { file: files[2] } };
  const { page, button, choose, inMain, settled } = await reopen(
    textFile('work.json', JSON.stringify(recipe), folder),
    files[1],
  );
  await inMain(({ dialog }) => {
    dialog.showMessageBox = async (_window, { detail }) => ((globalThis.asked = detail), { response: 1 });
  });
  await settled();
  const before = contentsOf(folder);
  async function exportFor(receiver: string, into: string) {
    await button('Export').click();
    await page.getByRole('dialog').getByRole('radio', { name: receiver }).check();
    await choose(`Export for ${receiver}…`, into);
  }

  await exportFor('pyFAI', folder);
  await expect(page.getByText(/is an input of this work/)).toBeVisible();
  expect(contentsOf(folder)).toEqual(before);

  const out = scratch();
  for (const receiver of ['pyFAI', 'Dioptas']) {
    await exportFor(receiver, out);
    await button('Done').click();
  }
  expect(await inMain(() => globalThis.asked)).toMatch(/mask\.tif: belongs to the earlier output/);
  expect(readdirSync(out)).toEqual(['geometry.poni', 'mask.mask']);
});
