import { expect, test } from '@playwright/test';
import { join } from 'node:path';
import { imageFile, shapeG, textFile, withCrashingDriver, withoutOpencl } from '../support/fixtures.ts';
import { counted, geometryG, powderMeans } from '../support/powder.ts';
import { sharedWindow } from '../support/shared-window.ts';
import { launch, numberIn, type Window } from '../support/window.ts';

const reopen = sharedWindow();

function imageOf(changes = {}, options = {}) {
  const image = counted(powderMeans({ ...geometryG, ...changes }, shapeG, options), 1);
  return imageFile('uint32', shapeG, (pixel) => image[pixel]);
}

async function describeG(window: Window) {
  const { page, step, field, button } = window;
  await step('Geometry');
  await expect(button('Calibrate')).toBeDisabled();
  await page.getByRole('combobox', { name: 'Calibrant' }).selectOption('LaB6');
  await window.enter('Energy', '24.79684');
  await expect(field('Wavelength')).toHaveValue('0.5');
  await window.enter('Pixel size', '200');
}

const parameters = ({ page }: Window) => page.getByRole('region', { name: 'Parameters' });
const shown = (window: Window, name: string) => window.value(`${name}.*`, parameters(window));
const picture = ({ page }: Window, name: string) =>
  process.env.FIDUCIAL_PICTURES && page.screenshot({ path: join(process.env.FIDUCIAL_PICTURES, `${name}.png`) });

for (const [machine, environment] of [
  ['no GPU', withoutOpencl],
  ['a driver that crashes', withCrashingDriver],
] as const) {
  test(`with ${machine}, one button calibrates on the CPU`, async () => {
    const window = await launch({ args: [imageOf()], env: environment() });
    await expect(window.page.getByRole('contentinfo')).toContainText('on the CPU');
    await describeG(window);
    await window.button('Calibrate').click();
    await expect(shown(window, 'Distance')).toContainText('±');
    expect(await numberIn(shown(window, 'Distance'))).toBeCloseTo(100, 1);
    expect(await numberIn(shown(window, 'Centre Y'))).toBeCloseTo(150, 1);
    expect(await numberIn(shown(window, 'Centre X'))).toBeCloseTo(300, 1);
    await expect(window.page.getByRole('region', { name: 'Plots' })).toContainText('px RMS');
    await expect(window.image.locator('polyline').nth(10)).toBeAttached();
    expect(window.problems).toEqual([]);
    await window.app.close();
  });
}

test('zeroed tilts keep the beam in place, locks hold, points can be removed, and undo restores everything', async () => {
  const window = await reopen(imageOf({ rot1: 0.02 }));
  const { page, button } = window;
  await describeG(window);
  await button('Calibrate').click();
  await expect(shown(window, 'Rotation 1')).toContainText(/^1\.14\d+ ±/);
  const fitted = await parameters(window).locator('dd').allInnerTexts();
  const column = await numberIn(shown(window, 'Centre X'));
  await expect(page.getByRole('region', { name: 'Plots' })).toContainText('px RMS');
  await picture(window, 'fitted');

  await button('Edit the values').click();
  await button('Zero the tilts').click();
  await expect(shown(window, 'Rotation 1')).toHaveText('0.0000');
  expect(await numberIn(shown(window, 'Centre X'))).toBeCloseTo(column, 2);
  await button('Lock Rotation 1').click();
  await button('Calibrate').click();
  await expect(page.getByRole('list', { name: 'Warnings' })).toContainText('The locked values contradict the rings');
  await expect(window.field('Rotation 1')).toHaveValue('0');
  await page.getByRole('combobox', { name: 'Residuals by' }).selectOption('azimuth');
  await picture(window, 'locked');
  for (let step = 0; step < 3; step++) await button('Undo').click();
  await expect(parameters(window).locator('dd')).toHaveText(fitted);

  await button('Rings').click();
  const firstRing = page
    .getByRole('row', { name: /1: 100/ })
    .getByRole('cell')
    .nth(1);
  const points = await numberIn(firstRing);
  await button('Remove points').click();
  await window.drag(await window.screenPoint(shapeG, 150, 350), await window.screenPoint(shapeG, 150, 375));
  await expect.poll(() => numberIn(firstRing)).toBeLessThan(points - 3);
  await page.getByRole('checkbox', { name: '2: 110' }).uncheck();
  await picture(window, 'removed');
  const summary = page.getByRole('region', { name: 'Calibration' }).getByRole('status');
  const rings = await numberIn(summary);
  await button('Calibrate').click();
  await expect.poll(() => numberIn(summary)).toBe(rings - 1);
});

test('a lone ring is refused until it is picked by hand, also for a list of spacings', async () => {
  const window = await reopen(imageOf({}, { height: (line) => (line === 2 ? 300 : 0) }));
  const { page, button } = window;
  await describeG(window);
  await window.inMain(
    ({ dialog }, file) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [file] });
    },
    textFile('boride.D', '4.156826 # (1 0 0)\n2.93931985 # (1 1 0)\n2.39994461 # (1 1 1)\n2.078413\n'),
  );
  await page.getByRole('combobox', { name: 'Calibrant' }).selectOption('file');
  await expect(page.getByRole('combobox', { name: 'Calibrant' })).toHaveValue('list');
  await button('Calibrate').click();
  await expect(page.getByRole('alert')).toContainText('No trustworthy geometry');
  await picture(window, 'refused');
  await button('Pick a ring').click();
  await page.getByRole('combobox', { name: 'The ring to pick' }).selectOption({ index: 2 });
  await page.mouse.click(...(await window.screenPoint(shapeG, 150, 300 + 105.9)));
  await button('Calibrate').click();
  await expect(page.getByRole('list', { name: 'Warnings' })).toContainText('One ring does not determine');
  expect(await numberIn(shown(window, 'Distance'))).toBeCloseTo(100, 1);
  await picture(window, 'picked');
});

test('an own cell, rough values and a second image at a known offset give the wavelength', async () => {
  const near = { wavelength: 2e-11, distance: 0.4 };
  const window = await reopen(imageOf(near));
  const { page, button } = window;
  await describeG(window);
  await window.enter('Wavelength', '0.202');
  await page.getByRole('combobox', { name: 'Calibrant' }).selectOption('cell');
  for (const edge of ['a', 'b', 'c']) await window.enter(edge, '4.156826');
  await button(/^Rough values/).click();
  await window.enter('Rough distance', '380');
  await button('Calibrate').click();
  // Alone, the image takes the wrong wavelength for a distance that is 1% too short.
  await expect(shown(window, 'Distance')).toContainText(/^39[56]\.\d+ ±/);

  await button(/^More images/).click();
  await window.choose('Add an image…', imageOf({ ...near, distance: 0.6 }));
  await page.getByRole('checkbox', { name: 'Further away by' }).check();
  await window.enter('Offset of image 2', '200');
  await button('Lock Wavelength').click();
  await button('Calibrate').click();
  await expect(shown(window, 'Wavelength')).toContainText('±');
  expect(await numberIn(shown(window, 'Wavelength'))).toBeCloseTo(0.2, 4);
  expect(await numberIn(shown(window, 'Distance'))).toBeCloseTo(400, 0);
  await picture(window, 'joint');
});

test("a module's shift is refined, and parallax shortens the distance", async () => {
  const place = (row, column) => [row < 192 ? row : row + 0.3, column];
  const window = await reopen(imageOf({}, { place }));
  const { page, button } = window;
  await page.getByRole('combobox', { name: 'Detector model' }).selectOption('custom');
  await window.enter('Module height', '192');
  await window.enter('Pixel size', '200');
  await button('Use this detector').click();
  await expect(window.value('Pixel width')).toHaveText('200 µm');
  await describeG(window);
  await button('Calibrate').click();
  await expect(shown(window, 'Distance')).toContainText('±');
  await button(/^Modules/).click();
  await page.getByRole('combobox', { name: 'Refine' }).selectOption('shifts');
  await page.getByRole('combobox', { name: 'Hold fixed' }).selectOption({ label: 'Module 1' });
  await button('Calibrate').click();
  const moved = page.getByRole('table', { name: 'Shifts of the modules' }).getByRole('row', { name: /^2 / });
  expect(await numberIn(moved.getByRole('cell').nth(1))).toBeCloseTo(0.3, 1);
  await picture(window, 'modules');

  // Rays stop on average about 0.22 mm deep in 450 µm of silicon, and the distance is now that of its face.
  await window.toggle('Parallax').click();
  await button('Calibrate').click();
  await expect.poll(() => numberIn(shown(window, 'Distance'))).toBeCloseTo(99.78, 1);
});

test('the calibrant is recognised, and a distortion is offered, fitted and removed', async () => {
  const place = (row, column) => [row + 0.5 * Math.sin(column / 90), column + 0.5 * Math.cos(row / 70)];
  const window = await reopen(imageOf({}, { place, height: () => 3000 }));
  const { page, button } = window;
  await window.step('Geometry');
  await window.enter('Wavelength', '0.5');
  await window.enter('Pixel size', '200');
  await button('Calibrate').click();
  const warnings = page.getByRole('list', { name: 'Warnings' });
  await expect(warnings).toContainText('recognised as those of LaB6');
  await expect(warnings).toContainText('A distortion fitted to them would leave');
  await expect(page.getByRole('region', { name: 'Plots' })).toContainText('px RMS');
  await picture(window, 'recognised');

  const accuracy = page.getByRole('region', { name: 'Accuracy' });
  await page.getByRole('checkbox', { name: 'Fit a distortion too' }).check();
  await button('Calibrate').click();
  await button('Remove it').waitFor();
  await button(/^Accuracy/).click();
  await expect(accuracy).toContainText('without the fitted distortion');
  await expect(page.getByRole('region', { name: 'Plots' })).toContainText(/0\.0[0-4]\d* px RMS/);
  await accuracy.scrollIntoViewIfNeeded();
  await picture(window, 'straightened');
  await button('Remove it').click();
  await expect(accuracy).toBeHidden();
});
