import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { ask } from '../support/python.ts';
import { sharedWindow } from '../support/shared-window.ts';

const reopen = sharedWindow();

const [frames, rows, columns] = [2400, 72, 96];
const pixels = rows * columns;
const radii = Float64Array.from({ length: pixels }, (_, i) =>
  Math.hypot(Math.floor(i / columns) + 0.5 - 30, (i % columns) + 0.5 - 40),
);
/** In pixels of 0.2 mm. Halfway through the series, the simulated sample changes its phase. */
const ringOf = (frame: number) => (frame < frames / 2 ? 15.5 : 25.5);
const flatAt = (i: number) => (i % columns < columns / 2 ? 1 : 2);
const signalAt = (frame: number, i: number) => 50 + (Math.abs(radii[i] - ringOf(frame)) < 1.5 ? 1000 : 0);

function simulate() {
  const raw = (at) => 100 + flatAt(at % pixels) * signalAt(Math.floor(at / pixels), at % pixels);
  return {
    series: imageFile('uint16', [frames, rows, columns], raw, join(scratch(), 'heating.h5')),
    dark: imageFile('float32', [rows, columns], () => 100),
    flat: imageFile('float32', [rows, columns], flatAt),
    poni: textFile('geometry.poni', poniG({ Poni1: 0.006, Poni2: 0.008 })),
  };
}

test('a long series is corrected and integrated', async () => {
  const files = simulate();
  const out = scratch();
  const window = await reopen();
  const { page, button, choose, field, step } = window;
  const group = (name: string) => page.getByRole('group', { name, exact: true });
  const split = (method: string) => page.getByRole('combobox', { name: 'Pixel splitting' }).selectOption(method);
  const tick = (name: string) => page.getByRole('checkbox', { name }).click();

  async function expectAccessible() {
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
  }

  /** Points at a place in a plot, given as shares of its width and height from the lower left. */
  async function pointAt(name: string, across: number, up: number) {
    await expect(group(name)).toHaveAttribute('aria-busy', 'false');
    const { x, y, width, height } = await group(name).locator('.u-over').boundingBox();
    await page.mouse.move(x + across * width, y + (1 - up) * height, { steps: 2 });
  }

  await test.step('open and correct', async () => {
    await choose('Open frames…', files.series);
    await step('Patterns');
    await expect(page.getByRole('region', { name: 'Patterns' })).toContainText('needs a geometry');
    await step('Correct');
    await choose('Load a dark…', files.dark);
    await choose('Load a flat…', files.flat);
    await choose('Load a PONI…', files.poni);
    await step('Patterns');
    await expect(group('Pattern')).toContainText('Pattern of frame 0');
    // The simulation has no solid angle.
    await tick('Divide by the solid angle');
  });

  await test.step('choose the bins, and see the pattern follow', async () => {
    await page.getByRole('combobox', { name: 'Radial unit' }).selectOption('r_mm');
    await tick('Limit the radial range');
    await window.enter('End of the radial range', '20');
    await window.enter('Bins', '100');
    await split('none');
    // The farthest pixel's centre is 13.9 mm from the beam.
    await expect(group('Pattern')).toContainText('30 empty bins');
    await window.enter('End of the radial range', '10');
    await window.enter('Bins', '50');
    await expect(group('Pattern')).toHaveAttribute('aria-busy', 'false');
    await expect(group('Pattern')).not.toContainText('empty');
    await expectAccessible();
  });

  await test.step('the ring is straight when unwrapped, and even across both halves of the flat', async () => {
    await button('Unwrapped').click();
    await split('bbox');
    for (const up of [0.1, 0.37, 0.52, 0.8]) {
      await pointAt('Unwrapped', 0.81, 0.27);
      await expect(group('Unwrapped')).toContainText('Empty bin');
      await pointAt('Unwrapped', 0.31, up);
      await expect(group('Unwrapped')).toContainText('Intensity 1050');
    }
    await expectAccessible();
  });

  await test.step('a cancelled job writes nothing, and the window answers meanwhile', async () => {
    await tick('Clip outliers');
    await window.enter('Bins', '20000');
    await choose('To HDF5…', join(out, 'cancelled.h5'));
    await expect(page.getByRole('contentinfo')).toContainText(/\d+ of 2\s?400/);
    await button('Next frame').click();
    await expect(group('Pattern')).toContainText('Pattern of frame 1');
    await button('Cancel').click();
    await expect(page.getByText('Cancelled. Nothing was written.')).toBeVisible();
    expect(readdirSync(out)).toEqual([]);
    await window.enter('Bins', '50');
    await tick('Clip outliers');
  });

  await test.step('the waterfall shows the change, and a click goes to it', async () => {
    await button('Integrate series').click();
    await expect(group('Waterfall')).toContainText('2400 frames, 3 to a row');
    await pointAt('Waterfall', 0.51, 0.25);
    await expect(group('Waterfall')).toContainText('Intensity 50');
    await pointAt('Waterfall', 0.51, 0.75);
    await expect(group('Waterfall')).toContainText('Intensity 1050');
    await page.mouse.down();
    await page.mouse.up();
    await expect(field('Frame number')).toHaveValue(/^(179|180)\d$/);
    await expectAccessible();
    await split('none');
    await expect(group('Waterfall')).toContainText('Out of date');
  });

  await test.step('what is saved is what the command gives', async () => {
    await choose("Save this frame's pattern", join(out, 'pattern.xye'));
    await expect(page.getByText(/Wrote the pattern of frame/)).toBeVisible();
    expect(readFileSync(join(out, 'pattern.xye'), 'utf8')).toMatch(/^3\.1 50 [^]*^5\.1 1050 /m);
    await choose('To HDF5…', join(out, 'window.h5'));
    await expect(page.getByText('Wrote 2400 patterns to window.h5.')).toBeVisible();
    await expect(group('Waterfall')).not.toContainText('Out of date');

    const corrections = ['--dark', files.dark, '--flat', files.flat, '--poni', files.poni];
    const bins = ['--unit', 'r_mm', '--range', '0,10', '--bins', '50', '--split', 'none', '--no-solid-angle'];
    fiducialJson(['integrate', files.series, ...corrections, ...bins, '--out', join(out, 'command.h5')]);
    const [fromWindow, fromCommand] = ['window.h5', 'command.h5'].map((name) =>
      ask('digest', join(out, name), '/entry/data/intensity'),
    );
    expect(fromWindow).toEqual({ ...fromCommand, size: frames * 50 });
  });
});
