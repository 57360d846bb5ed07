import { expect, test } from '@playwright/test';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { releasedFixtures } from '../released/fixtures.ts';
import { fiducialJson } from '../support/cli.ts';
import { imageFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { darksFile, powderFile, recipeFile, shape } from '../support/scenes.ts';
import { sharedWindow } from '../support/shared-window.ts';
import { keptWork, launch, numberIn, type Window } from '../support/window.ts';

const reopen = sharedWindow();
let window: Window;

const section = (name: string) => window.page.getByRole('region', { name, exact: true });
const banner = () => window.page.getByRole('banner');
const defectsOnShow = () => numberIn(section('Plots').getByRole('status'));
const newDarks = (name: string, level: number) => darksFile(join(scratch(), name), level);

async function makeMaps(darks: string) {
  await window.choose('Choose the darks', darks);
  await expect(section('Dark, flat and defects')).toContainText(basename(darks));
  await window.button('Make the maps').click();
}

async function openMaps(darks: string) {
  window = await reopen(powderFile());
  await window.step('Maps');
  await makeMaps(darks);
  await expect(window.button('Use as dark')).toBeVisible();
}

/** The number of masked pixels and the dark's mean, as pyFAI would get them. */
async function exported() {
  const folder = scratch();
  await window.button('Export').click();
  await expect(window.page.getByRole('dialog')).toContainText('There is no geometry');
  await expect(window.page.getByRole('dialog')).not.toContainText('holds the whole calibration');
  await window.choose('Export for pyFAI…', folder);
  await window.button('Done').click();
  const first = (name: string) =>
    fiducialJson(['correct', join(folder, name), '--device', 'cpu', '--out', join(scratch(), 'x.h5')]).frames[0];
  const dark = existsSync(join(folder, 'dark.tif')) ? first('dark.tif') : undefined;
  return { masked: first('mask.tif').sum, dark: dark && Math.round(dark.sum / dark.valid) };
}

async function saveRun(name: string) {
  await window.button('Save run').click();
  await window.page.keyboard.type(name);
  await window.page.keyboard.press('Enter');
  await expect(banner()).toContainText(`Saved as “${name}”`);
}

test('new maps are in use unless the user says otherwise', async () => {
  await openMaps(newDarks('darks.h5', 200));
  await expect(section('Plots').getByRole('status')).toContainText('defective');
  const masked = await defectsOnShow();
  expect(masked).toBeGreaterThan(100);
  expect(await exported()).toEqual({ masked, dark: 200 });

  await window.button('Use as dark').click();
  await expect(window.button('Use as dark')).toHaveAttribute('aria-pressed', 'false');
  await makeMaps(newDarks('later.h5', 300));
  await expect(window.value('Median')).toContainText('300');
  expect(await exported()).toEqual({ masked: await defectsOnShow(), dark: undefined });
});

test('what is in use follows a defect limit and other darks, and a run lists the darks that it used', async () => {
  const [first, second, unused] = [newDarks('first.h5', 200), newDarks('second.h5', 300), newDarks('unused.h5', 400)];
  await openMaps(first);
  await expect(section('Plots').getByRole('status')).toContainText('defective');
  const atFirst = await defectsOnShow();
  await window.enter('Hot threshold', '20');
  await window.field('Hot threshold').press('Enter');
  await expect.poll(defectsOnShow).toBeLessThan(atFirst - 20);
  expect(await exported()).toEqual({ masked: await defectsOnShow(), dark: 200 });
  await window.button('Undo').click();
  await expect.poll(defectsOnShow).toBe(atFirst);
  expect(await exported()).toEqual({ masked: atFirst, dark: 200 });

  await makeMaps(second);
  await expect(window.value('Median')).toContainText('300');
  expect(await exported()).toEqual({ masked: await defectsOnShow(), dark: 300 });

  await window.choose('Choose the darks', unused);
  await expect(section('Dark, flat and defects')).toContainText('The maps are out of date: the dark frames changed');
  await saveRun('Monday');
  const { inputs, jobs } = fiducialJson(['runs', 'show', 'Monday'], { env: { FIDUCIAL_HOME: window.home } });
  expect(inputs.filter(({ roles }) => roles === 'source').map(({ path }) => path)).toEqual([second]);
  expect(jobs).toMatchObject([{ job: 'maps', standing: 'out-of-date' }]);
});

test('statistics are out of date without their dark, and maps and the Frames plot follow overwritten darks', async () => {
  const darks = newDarks('darks.h5', 90);
  await openMaps(darks);
  await window.button('Statistics of this series').click();
  await window.button('Take the statistics').click();
  await expect(section('Statistics of this series')).toContainText('Median');
  await expect(section('Statistics of this series')).not.toContainText('out of date');
  await window.step('Correct');
  await window.toggle('Dark').click();
  await window.step('Maps');
  await window.button('Statistics of this series').click();
  await expect(section('Statistics of this series')).toContainText('The statistics are out of date: the dark changed');

  await section('Plots').getByRole('button', { name: 'Frames' }).click();
  await section('Plots').getByRole('combobox', { name: 'Frames of' }).selectOption('Darks');
  async function plottedMean() {
    const file = join(scratch(), 'plot.csv');
    await section('Plots').getByRole('button', { name: /^Save/ }).click();
    await window.choose('Save as CSV…', file);
    await expect.poll(() => existsSync(file)).toBe(true);
    return Math.round(Number(readFileSync(file, 'utf8').split('\n')[1].split(',')[1]));
  }
  expect(await plottedMean()).toBe(90);

  renameSync(newDarks('darks.h5', 60), darks);
  await expect(section('Dark, flat and defects')).toContainText('out of date: the content of darks.h5 changed');
  await window.button('Make the maps').click();
  await expect(window.value('Median', section('Dark, flat and defects'))).toContainText('60');
  await expect(section('Dark, flat and defects')).not.toContainText('out of date');
  expect(await plottedMean()).toBe(60);
});

test.describe('after a restart', () => {
  test.afterEach(async () => {
    expect(window.problems).toEqual([]);
    await window.app.close();
  });

  test("an input that changed while the window was closed is named, and the run's copy is offered", async () => {
    const maskOf = (pixels: number) =>
      imageFile('uint8', shape, (i) => Number(i < pixels), join(scratch(), 'beamstop.h5'));
    const mask = maskOf(10);
    window = await launch({ args: [recipeFile(powderFile(), { mask: { file: mask } })] });
    await window.settled();
    await saveRun('X');
    await expect.poll(() => keptWork(window.home)[0]?.run?.name).toBe('X');
    await window.app.close();

    renameSync(maskOf(500), mask);
    window = await launch({ home: window.home, restore: true });
    await expect(window.page.getByRole('alert')).toContainText('beamstop.h5 has changed on disk since “X” was saved');
    await expect(banner()).toContainText('Not saved');
    await expect(window.page.getByText('as you left it')).toBeHidden();
    expect((await exported()).masked).toBe(500);
    await window.button("Use the run's copy").click();
    await expect(banner()).toContainText('Saved as “X”');
    expect((await exported()).masked).toBe(10);
  });

  test('the work that release 0.1.0 left opens with its fit and its maps in use', async () => {
    const { home } = releasedFixtures();
    const left = JSON.parse(readFileSync(join(home, 'session.json'), 'utf8')).recipe;
    window = await launch({ home, restore: true });
    await expect(window.page.getByText('as you left it')).toBeVisible();
    await window.step('Geometry');
    const { rings, calibrant, rmsPixels } = left.geometry.fit;
    await expect(section('Calibration')).toContainText(
      `${rings.length} rings of ${calibrant}, ${rmsPixels.toFixed(3)} px RMS`,
    );
    await window.step('Maps');
    await expect(window.button('Use as dark')).toHaveAttribute('aria-pressed', 'true');
    const kept = await window.keptRecipe(({ version }) => version === 2);
    expect(kept).toMatchObject({
      dark: left.dark,
      flat: left.flat,
      mask: left.mask,
      geometry: { distance: left.geometry.distance },
    });
  });
});
