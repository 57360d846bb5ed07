import { expect, test } from '@playwright/test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { imageFile } from '../support/fixtures.ts';
import { startWriter } from '../support/live-writer.ts';
import { scratch } from '../support/paths.ts';
import { pythonCode } from '../support/python.ts';
import { launch, type Window } from '../support/window.ts';

// One window serves all of these, since each opens a series of its own.
let window: Window;
test.beforeAll(async () => {
  window = await launch({
    args: [imageFile('uint16', [20, 30], () => 3)],
    env: { LANG: 'fr_FR.UTF-8', LANGUAGE: 'fr' },
  });
  await expect(window.value('Valid pixels')).toHaveText('600');
});
test.afterAll(async () => {
  expect(window.problems).toEqual([]);
  await window.app.close();
});

const select = (name: string) => window.page.getByRole('combobox', { name, exact: true });

test('a headerless file is asked about, a wrong detector is refused, and a custom one is typed', async () => {
  const { page, field, value, button } = window;
  const file = join(scratch(), 'frames.bin');
  writeFileSync(file, new Uint16Array(2 * 512 * 1024).fill(5));
  await window.choose('Open frames…', file);
  await expect(page.getByRole('dialog')).toContainText('no whole number of frames');
  await select('Fits the size').selectOption('JUNGFRAU 500K raw, uint16');
  await expect(page.getByRole('dialog')).toContainText('make 2 frames');
  await page.getByRole('dialog').getByRole('button', { name: 'Open' }).click();
  await expect(value('Valid pixels')).toHaveText(/524\s288/);

  await select('Detector model').selectOption('EIGER 500K');
  await expect(page.getByText(/EIGER 500K has 514 × 1030.*JUNGFRAU 500K raw/)).toBeVisible();
  await expect(select('Detector model')).toHaveValue('');

  await select('Detector model').selectOption('custom');
  await window.enter('Module width', '510');
  await window.enter('Gap width', '4');
  for (const typed of ['1,54', '1.54']) {
    await field('Pixel size').clear();
    await field('Pixel size').pressSequentially(typed);
    await button('Use this detector').click();
    await expect(value('Pixel width')).toHaveText('1.54 µm');
    await button('Edit').click();
  }
  await expect(value('Masked')).toHaveText('2048');
});

test('a colour file is asked about, and its component and levels can be changed', async () => {
  await window.choose(
    'Open frames…',
    imageFile('uint8', [2, 20, 31, 3], (i) => [10, 20, 200][i % 3]),
  );
  await window.button('Green').click();
  await expect(window.value('Mean')).toHaveText('20 ADU');
  await select('Colour').selectOption('blue');
  await expect(window.value('Mean')).toHaveText('200 ADU');
  await select('Levels').selectOption('shifted');
  await expect(window.value('Mean')).toHaveText('72 ADU');
  await window.button('Undo').click();
  await expect(select('Levels')).toHaveValue('raw');
});

test('a file that a writer reopens for each frame is followed, and the writer never fails', async () => {
  const writer = startWriter('reopen');
  await writer.append();
  await window.choose('Open frames…', writer.file);
  for (const count of [2, 3, 4]) {
    await expect(window.value('Range')).toHaveText(`${count - 1} to ${count - 1} ADU`);
    expect(await writer.append()).toBe(count);
    await expect(window.value('Frames')).toHaveText(String(count));
  }
  expect(await writer.stop()).toBe(0);
});

test('a long folder is shown at once, and a damaged file in it is named soon after', async () => {
  const folder = scratch();
  for (let number = 0; number < 100; number++)
    imageFile('uint8', [4, number === 80 ? 5 : 6], () => 9, join(folder, `f${number}.h5`));
  await window.choose('Open a folder…', folder);
  await expect(window.value('Mean')).toHaveText('9 ADU');
  await expect(window.page.getByText(/f80\.h5: is 4 × 5/)).toBeVisible();
});

test('a frame shows its own mask, an axis can hold panels, and empty frames can be data', async () => {
  const file = join(scratch(), 'modules.h5');
  pythonCode(`import h5py, numpy
with h5py.File("${file}", "w") as file:
    file.create_dataset("/entry/data/data", (3, 2, 20, 30), "u2")[:2] = numpy.arange(1, 31)
    file["/entry/instrument/detector/pixel_mask"] = numpy.arange(600).reshape(20, 30) < numpy.c_[[30, 90, 0]][..., None]`);
  await window.choose('Open frames…', file);
  await expect(window.value('Valid pixels')).toHaveText('570');
  await select('Read').selectOption('panels');
  await expect(window.value('Frames')).toHaveText('3, 1 without data');
  await expect(window.value('Valid pixels')).toHaveText('1140');
  await window.page.getByRole('button', { name: 'Next frame' }).click();
  await expect(window.value('Valid pixels')).toHaveText('1020');
  await select('Take as').selectOption('data');
  await expect(window.value('Frames')).toHaveText('3');
});

test("a CBF's panels open as one frame of one file, also under a name in Latin-1", async () => {
  const folder = scratch();
  const section = (id: string) =>
    `${id}\n;\n--CIF-BINARY-FORMAT-SECTION--\nX-Binary-Size: 200\nX-Binary-Element-Type: "unsigned 8-bit integer"\n` +
    'X-Binary-Size-Fastest-Dimension: 20\nX-Binary-Size-Second-Dimension: 10\n\n\x0c\x1a\x04\xd5' +
    `${(id[0] ?? '').repeat(200)}\n--CIF-BINARY-FORMAT-SECTION----\n;\n`;
  const text = `###CBF\nloop_\n_array_data.array_id\n_array_data.data\n${section('roof')}${section('front')}`;
  writeFileSync(Buffer.concat([Buffer.from(folder), Buffer.from('/cér.cbf', 'latin1')]), text, 'latin1');
  await window.choose('Open frames…', join(folder, 'c\ufffdr.cbf'));
  await expect(window.page.getByText('From the top of the array: roof and front.')).toBeVisible();
  await expect(window.field('Files in a frame')).toHaveValue('1');
  await expect(window.value('Valid pixels')).toHaveText('400');
  await expect(window.page.getByText('cér.cbf').first()).toBeVisible();
});
