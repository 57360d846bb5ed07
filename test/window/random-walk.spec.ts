import { expect, test } from '@playwright/test';
import { randomLcg } from 'd3-random';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readMaskFile } from '../../electron/core/frames/read-mask.ts';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { flagStyles } from '../../electron/model/mask/pixel.ts';
import { scratch } from '../support/paths.ts';
import { edits, idle, openings, walkFiles } from '../support/walk.ts';
import { keptWork, launch, numberIn, type Window } from '../support/window.ts';

const steps = Number(process.env.FIDUCIAL_WALK ?? 12);
const seed = Number(process.env.FIDUCIAL_WALK_SEED ?? 7);
/** Large enough for each of the frames' pixels to have screen pixels of its own. */
const size = [1500, 1080];
const all = walkFiles();

let window: Window;
const openFiles = async () => {
  const title = await window.page.title();
  return all.find(({ frames }) => title.startsWith(basename(frames)));
};

/** The pixels that the screen shows as masked. */
async function maskOnScreen(shape: number[]) {
  await window.button('Flags').click();
  await window.settled();
  const [first, next] = [await window.screenPoint(shape, 0.5, 0.5), await window.screenPoint(shape, 1.5, 1.5)];
  const place = { shape, first, pitch: next[0] - first[0], colour: flagStyles.masked.colour };
  return window.image.evaluate((stage, { shape: [rows, columns], first: [x, y], pitch, colour }) => {
    const screen = new OffscreenCanvas(innerWidth, innerHeight).getContext('2d');
    for (const canvas of stage.querySelectorAll('canvas')) {
      const { left, top } = canvas.getBoundingClientRect();
      screen.drawImage(canvas, Math.round(left), Math.round(top));
    }
    const { data } = screen.getImageData(0, 0, innerWidth, innerHeight);
    const masked = [];
    for (let at = 0; at < rows * columns; at++) {
      const pixel =
        4 * (Math.floor(y + Math.floor(at / columns) * pitch) * innerWidth + Math.floor(x + (at % columns) * pitch));
      if ((data[pixel] << 16) + (data[pixel + 1] << 8) + data[pixel + 2] === parseInt(colour.slice(1), 16))
        masked.push(at);
    }
    return masked.join();
  }, place);
}

async function exportWork() {
  const folder = scratch();
  await window.button('Export').click();
  await expect(window.page.getByRole('region', { name: 'What is written' })).toBeVisible();
  for (const anyway of await window.page.getByRole('checkbox', { name: /^Export anyway/ }).all()) await anyway.check();
  await window.choose('Export for pyFAI…', folder);
  await window.button('Done').click();
  return folder;
}

/** A result's files are looked at from time to time, so its record of them is left out. */
const lasting = ({ results = [], ...recipe }) => ({
  recipe,
  results: results.map(({ job, outputs }) => [job, outputs]),
});

/** Checks that the export is what the window shows and what it keeps. Gives that work, or nothing if none is open. */
async function checkedWork() {
  await idle(window);
  const files = await openFiles();
  if (!files) {
    await expect.poll(() => keptWork(window.home).filter(({ isOpen }) => isOpen)).toEqual([]);
    return undefined;
  }
  await window.step('Geometry');
  const shown = await maskOnScreen(files.shape);
  const folder = await exportWork();
  const mask = await readMaskFile({ file: join(folder, 'mask.tif') }, files.shape);
  expect([...mask.keys()].filter((at) => mask[at]).join() === shown, 'the exported mask is on the screen').toBe(true);

  const poni = join(folder, 'geometry.poni');
  const distance = window.value('Distance \\(mm\\)');
  await expect(distance).toHaveCount(Number(existsSync(poni)));
  if (existsSync(poni)) {
    const { geometry } = readPoni(poni);
    expect(await numberIn(distance)).toBeCloseTo(geometry.distance * 1e3, 2);
    expect(Number(await window.field('Wavelength').inputValue())).toBeCloseTo(geometry.wavelength * 1e10, 6);
    const isMarked = (await window.page.getByRole('banner').innerText()).includes('Out of date');
    expect(readFileSync(poni, 'utf8').includes('[out-of-date]')).toBe(isMarked);
  }

  const work = lasting(JSON.parse(readFileSync(join(folder, 'recipe.json'), 'utf8')));
  expect(existsSync(join(folder, 'dark.tif'))).toBe(work.recipe.dark.enabled);
  const keptRecipes = () =>
    keptWork(window.home).flatMap(({ isOpen, recipe }) => (isOpen ? [lasting(recipe).recipe] : []));
  await expect.poll(keptRecipes, { intervals: [50] }).toEqual([work.recipe]);
  rmSync(folder, { recursive: true });
  return work;
}

/** The work, and the one that Undo leads to, are the same afterwards. */
async function restart(isKilled: boolean) {
  async function withStepBack() {
    const now = await checkedWork();
    if (!now || !(await window.button('Undo').isEnabled())) return { now };
    await window.button('Undo').click();
    const before = await checkedWork();
    await window.button('Redo').click();
    expect(await checkedWork()).toEqual(now);
    return { now, before };
  }
  const left = await withStepBack();
  expect(window.problems).toEqual([]);
  if (isKilled) {
    const ended = new Promise((done) => window.app.process().once('exit', done));
    process.kill(await window.inMain(() => process.pid), 'SIGKILL');
    await ended;
  } else await window.app.close();
  window = await launch({ home: window.home, restore: true, size });
  await expect(window.page.getByText(left.now ? 'as you left it' : 'to begin')).toBeVisible();
  expect(await withStepBack()).toEqual(left);
}

test(`a random walk of ${steps} steps from seed ${seed} keeps the screen, the export and the kept work alike`, async () => {
  test.setTimeout(120_000 + steps * 20_000);
  const random = randomLcg(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const actions = { ...openings, ...edits, restart: () => restart(pick([true, false])) };
  const often = ['undo', 'undo', 'open', 'draw', 'calibrate', 'refit'];
  window = await launch({ args: [all[0].frames], size });
  await window.settled();

  for (let step = 1; step <= steps; step++) {
    const files = await openFiles();
    const choices = files ? [...Object.keys(actions), ...often] : [...Object.keys(openings), 'open', 'restart'];
    const name = step === steps ? 'restart' : pick(choices);
    if (process.env.FIDUCIAL_WALK) console.log(step, name);
    await test.step(`${step}: ${name}`, async () => {
      await actions[name]({ window, all, files, pick });
      if (name !== 'restart') await checkedWork();
      await expect(window.page.getByText('A fault of Fiducial')).toHaveCount(0);
      expect(window.problems).toEqual([]);
    });
  }
  await window.app.close();
});
