import { expect, test } from '@playwright/test';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { native } from '../../electron/core/base/native/addon.ts';
import { nexusContents } from '../../electron/core/frames/nexus-output.ts';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { calibration, powderFile, recipeFile, shape } from '../support/scenes.ts';
import { sharedWindow } from '../support/shared-window.ts';
import { numberIn, type Window } from '../support/window.ts';

const residual = /\d+ rings of CeO2, 0\.\d+ px RMS/;
const reopen = sharedWindow();
let window: Window;

const panel = () => window.page.getByRole('complementary');
const stepMark = () => window.page.getByRole('navigation').getByRole('button', { name: 'Geometry' }).getByRole('img');
const parameters = () => window.page.getByRole('region', { name: 'Parameters' });
const dialog = () => window.page.getByRole('dialog');

async function open(settings = {}, frames = powderFile()) {
  window = await reopen(recipeFile(frames, settings));
  await window.settled();
  await window.step('Geometry');
}

async function fit() {
  await window.button('Calibrate').click();
  await expectCurrent();
}

async function expectCurrent() {
  await expect(panel()).toContainText(residual);
  await expect(stepMark()).toHaveAccessibleName('done');
  await expect(parameters()).toContainText('±');
}

async function expectOutOfDate(cause: string) {
  await expect(panel()).toContainText(new RegExp(`out of date: .*${cause}.* changed`));
  await expect(stepMark()).toHaveAccessibleName('out of date');
  await expect(panel()).not.toContainText(residual);
  await expect(parameters()).not.toContainText('±');
}

async function type(field: string, text: string) {
  await window.field(field).fill(text);
  await window.field(field).press('Enter');
}

async function exportPoni() {
  const folder = scratch();
  await window.choose('Export for pyFAI…', folder);
  await window.button('Done').click();
  return readFileSync(join(folder, 'geometry.poni'), 'utf8');
}

test('a fit is out of date after a change that it rests on, current again after Undo, and carried over to other frames', async () => {
  await open();
  await fit();

  await window.page.getByRole('combobox', { name: 'Calibrant' }).selectOption('LaB6');
  await expectOutOfDate('the calibrant');
  await window.button('Undo').click();
  await expectCurrent();

  await window.button('Rings').click();
  await window.page.getByRole('checkbox', { name: '2: 200' }).uncheck();
  await expectOutOfDate('the choice of rings');
  await window.button('Fit again').click();
  await expectCurrent();

  await window.step('Mask');
  await window.button(/^Rectangle/).click();
  await window.drag(await window.screenPoint(shape, 10, 10), await window.screenPoint(shape, 370, 400));
  await expect(window.page.getByRole('banner')).toContainText('Out of date');
  await window.step('Geometry');
  await expectOutOfDate('the mask');
  await window.button('Undo').click();

  await window.step('Series');
  await window.choose(
    'Open frames…',
    imageFile('uint16', shape, (i) => 100 + (i % 7)),
  );
  await window.step('Geometry');
  await expect(panel()).toContainText('it was fitted on ceria.h5');
  await expect(stepMark()).toHaveAccessibleName('carried over');
  await expect(panel()).not.toContainText(residual);
  await window.button('Export').click();
  expect(await exportPoni()).toMatch(/^# \[carried-over\] .*fitted on ceria\.h5/m);
});

test('a fit is out of date once its frames are overwritten, and the next one reads the new frames', async () => {
  const frames = powderFile();
  await open({}, frames);
  await fit();
  renameSync(powderFile(undefined, { distance: 0.11 }), frames);
  await expectOutOfDate('the content of ceria.h5');
  await window.button('Fit again').click();
  await expectCurrent();
  expect(await numberIn(window.value('Distance \\(mm\\)'))).toBeCloseTo(110, 1);
});

test('another wavelength puts the fit out of date, and its export is a conflict', async () => {
  await open();
  await fit();
  await type('Wavelength', '0.51');
  await expectOutOfDate('the wavelength');

  await window.button('Export').click();
  await expect(dialog()).toContainText('out of date: the wavelength changed');
  await expect(dialog()).not.toContainText('holds the whole calibration');
  await expect(window.button('Export for pyFAI…')).toBeDisabled();
  await dialog()
    .getByRole('checkbox', { name: /^Export anyway/ })
    .check();
  expect(await exportPoni()).toMatch(/^# \[out-of-date\] .*the wavelength/m);

  await type('Wavelength', '0.5005');
  await window.button('Export').click();
  await expect(window.button('Export for pyFAI…')).toBeDisabled();
  await dialog().getByRole('button', { name: 'Fit again' }).click();
  await expect(dialog()).toContainText('pyFAI holds the whole calibration');
  const poni = await exportPoni();
  expect(poni).not.toContain('# [');
  expect(Number(/^Distance: (.*)/m.exec(poni)[1])).toBeLessThan(0.09995);
});

test('a typed value marks the geometry as edited, with no σ', async () => {
  await open();
  await fit();
  await window.button('Edit the values').click();
  await type('Distance', '101');
  await expect(stepMark()).toHaveAccessibleName('edited');
  await expect(parameters()).not.toContainText('±');
  await window.button('Export').click();
  expect(await exportPoni()).toMatch(/^# \[edited\] /m);
});

test('a fit that was accepted against its doubts says so in the dialog, the export and a saved pattern', async () => {
  await open({ calibration: { ...calibration, calibrant: { kind: 'known', name: 'LaB6' } } });
  await window.button('Calibrate').click();
  await window.button('Use it anyway').click();
  await expect(stepMark()).toHaveAccessibleName('doubtful');
  await expect(panel()).toContainText('Not trustworthy, and accepted on request');

  await window.step('Patterns');
  const pattern = join(scratch(), 'pattern.xye');
  await window.choose("Save this frame's pattern", pattern);
  await expect(window.page.getByText(/^Wrote the pattern/)).toBeVisible();
  expect(readFileSync(pattern, 'utf8')).toMatch(/^# \[doubtful\] /m);

  await window.button('Export').click();
  await expect(dialog()).toContainText('The fitted geometry is doubtful');
  await expect(dialog()).not.toContainText('holds the whole calibration');
  expect(await exportPoni()).toMatch(/^# \[doubtful\] /m);
});

test('a refusal goes with its cause', async () => {
  await open();
  const refusal = panel().getByRole('alert').filter({ hasText: 'No trustworthy geometry' });
  await window.page.getByRole('combobox', { name: 'Calibrant' }).selectOption('LaB6');
  await window.button('Calibrate').click();
  await expect(refusal).toBeVisible();
  await window.button('Undo').click();
  await expect(refusal).toBeHidden();

  await type('Pixel size', '150');
  await type('Wavelength', '3');
  await window.button('Calibrate').click();
  await expect(refusal).toBeVisible();
  await type('Wavelength', '0.5');
  await expect(refusal).toBeHidden();
});

test('a geometry that is far off claims no residual', async () => {
  await open();
  await fit();
  const plots = window.page.getByRole('region', { name: 'Plots' });
  await plots.getByRole('button', { name: 'Residuals' }).click();
  await expect(plots).toContainText(/0\.0\d+ px RMS/);
  await window.button('Edit the values').click();
  for (const millimetres of [30 + 700 * 0.2, 30 + 40 * 0.2]) {
    await type('PONI 1', '30.2');
    await expect(plots).toContainText(/0\.[5-9]\d+ px RMS/);
    await type('PONI 1', String(millimetres));
    await expect(plots).toContainText('No rings near their predicted places');
    await expect(plots).not.toContainText('px RMS');
  }
});

test('a lock or an edit during a calibration stays, and leaves its result out of date', async () => {
  await open();
  await fit();
  await window.button('Edit the values').click();
  /** The engine is held still, so that the calibration is certain to be under way. */
  async function whileCalibrating(edit: () => Promise<void>) {
    const engine = await window.inMain(
      ({ app }) => app.getAppMetrics().find(({ name }) => name === 'Fiducial engine').pid,
    );
    process.kill(engine, 'SIGSTOP');
    try {
      await window.button('Calibrate').click();
      await expect(window.button('Calibrate')).toBeDisabled();
      await edit();
    } finally {
      process.kill(engine, 'SIGCONT');
    }
    await expect(window.button('Calibrate')).toBeEnabled();
  }

  await whileCalibrating(() => type('Distance', '101'));
  await window.keptRecipe(({ results }) => results[0].basis.calibration.start);
  await expectOutOfDate('the starting geometry');
  await expect(window.field('Distance')).toHaveValue('101');

  await whileCalibrating(() => window.button('Lock Distance').click());
  await expectOutOfDate('the locks');
  await expect(window.button('Lock Distance')).toHaveAttribute('aria-pressed', 'true');
  await expect(window.field('Distance')).toHaveValue('101');
});

test('a dark of another exposure and a PONI of other pixels are named in every step, and in the export', async () => {
  const { files } = fiducialJson(['demo', '--out', scratch()]);
  const dark = join(scratch(), 'dark.h5');
  const exposure = {
    path: '/entry/instrument/detector/count_time',
    dtype: 'float64',
    shape: [],
    data: Float64Array.of(77),
    units: 's',
  };
  const { rows, columns } = fiducialJson(['info', files.powder]);
  const frame = {
    path: '/entry/data/data',
    dtype: 'uint16',
    shape: [rows, columns],
    data: new Uint16Array(rows * columns).fill(9),
  };
  native.writeHdf5(nexusContents({ file: dark, datasets: [frame, exposure], signal: 'data', simulated: true }));
  const poni = textFile('other.poni', poniG({ config: { pixel1: 3e-4, pixel2: 3e-4 } }));
  window = await reopen(recipeFile(files.powder, { dark: { enabled: true, file: dark } }), poni);
  const both = /this dark's exposure is 77 s.*has pixels of 300 × 300 µm/s;

  for (const step of ['Series', 'Mask', 'Geometry']) {
    await window.step(step);
    await expect(window.button('What bears on the results')).toHaveText(/1 conflict/);
  }
  await window.button('What bears on the results').click();
  await expect(window.page.getByRole('group', { name: 'What bears on the results' })).toContainText(both);
  await window.page.keyboard.press('Escape');
  await window.button('Export').click();
  await expect(dialog()).toContainText(both);
  await dialog().getByRole('checkbox', { name: 'Export anyway' }).check();
  expect(await exportPoni()).toMatch(/# \[exposure-differs\].*# \[pixel-size-differs\]/s);
});
