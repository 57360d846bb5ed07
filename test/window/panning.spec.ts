import { expect, test } from '@playwright/test';
import { rmSync } from 'node:fs';
import { imageFile } from '../support/fixtures.ts';
import { sharedWindow } from '../support/shared-window.ts';
import { launch, type Window } from '../support/window.ts';

const reopen = sharedWindow();

// Every pixel holds its own index, and a pattern of masked ones makes a misplaced tile show.
const [rows, columns] = [300, 400];
const frames = () => imageFile('int32', [2, rows, columns], (at) => (at % 7 === 0 ? -1 : at));

let window: Window;

async function screen() {
  await window.settled();
  return (await window.image.screenshot()).toString('base64');
}

/** Another frame and back, so that the picture is made anew in one piece. */
async function afresh() {
  for (const key of ['PageDown', 'PageUp']) {
    await window.page.keyboard.press(key);
    await window.settled();
  }
  return screen();
}

async function press(key: string, times: number) {
  await window.image.focus();
  for (let i = 0; i < times; i++) await window.page.keyboard.press(key);
  await window.settled();
}

for (const scale of [1, 1.5]) {
  test(`a panned picture is the same on the screen as a new one, at a scale of ${scale}`, async () => {
    window = await (scale === 1
      ? reopen(frames())
      : launch({ args: [frames(), `--force-device-scale-factor=${scale}`] }));
    await expect(window.value('Valid pixels')).not.toBeEmpty();
    await press('+', 4);
    const before = await screen();
    await press('ArrowRight', 11);
    await press('ArrowUp', 7);
    const panned = await screen();
    expect(await window.image.locator('canvas').count()).toBeGreaterThan(4);
    expect([panned === before, panned === (await afresh())]).toEqual([false, true]);

    await window.button('Display').click();
    await window.button('Rotate the view').click();
    await window.button('Flip the view left to right').click();
    await window.page.keyboard.press('Escape');
    await press('ArrowDown', 9);
    expect((await screen()) === (await afresh())).toBe(true);
    expect(window.problems).toEqual([]);
    if (scale !== 1) await window.app.close();
  });
}

test('the numbers follow a pan and a flip', async () => {
  window = await reopen(frames());
  const { page, button, image } = window;
  await expect(window.value('Valid pixels')).not.toBeEmpty();
  await press('+', 9);
  await press('ArrowLeft', 20);
  const { x, y, width, height } = await image.boundingBox();

  /** The pixel that the status bar names at a place must have its index written there. */
  async function pixelAt(right: number, down: number) {
    await page.mouse.move(x + width / 2 + right, y + height / 2 + down);
    await page.mouse.down();
    await page.mouse.up();
    const heading = page.getByRole('heading', { name: /^Row/ });
    const [row, column] = (await heading.innerText()).match(/\d+/g).map(Number);
    await page.keyboard.press('Escape');
    await heading.waitFor({ state: 'detached' });
    const box = await image.getByText(String(row * columns + column), { exact: true }).boundingBox();
    const offset = [box.x + box.width / 2 - x - width / 2 - right, box.y + box.height / 2 - y - height / 2 - down];
    expect(Math.max(...offset.map(Math.abs))).toBeLessThan(36);
    return [row, column];
  }
  const flip = async (how: string) => {
    await button('Display').click();
    await button(`Flip the view ${how}`).click();
    await page.keyboard.press('Escape');
  };
  const pixel = await pixelAt(-300, -100);
  await flip('left to right');
  expect(await pixelAt(300, -100)).toEqual(pixel);
  await flip('upside down');
  expect(await pixelAt(300, 100)).toEqual(pixel);
});

test('a pan never joins pictures of two darks, and says when the dark has gone', async () => {
  const dark = imageFile('int32', [rows, columns], () => 0);
  window = await reopen(frames());
  await window.step('Correct');
  await window.choose('Load a dark…', dark);
  await expect(window.toggle('Dark')).toBeChecked();
  await press('+', 6);
  imageFile('float32', [rows, columns], (at) => 2 * at, dark);
  await press('ArrowRight', 12);
  expect((await screen()) === (await afresh())).toBe(true);
  rmSync(dark);
  await press('ArrowLeft', 30);
  await expect(window.page.getByRole('main').getByRole('alert')).toContainText(dark);
});
