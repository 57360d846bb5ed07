import { expect, test } from '@playwright/test';
import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { counted, geometryG, known, powderMeans } from '../support/powder.ts';
import { launch } from '../support/window.ts';

test('a calibration reopens and reruns to the same result, and one changed byte of its dark is noticed', async () => {
  const env = { FIDUCIAL_HOME: scratch() };
  const counts = counted(powderMeans(geometryG, shapeG), 1);
  const frames = imageFile('uint16', shapeG, (i) => 100 + counts[i]);
  const dark = imageFile('uint16', shapeG, () => 100);
  const picks = [0, 1, 2, 3, 4].map((angle) => ({
    row: 150 + 60.47 * Math.sin(angle),
    column: 300 + 60.47 * Math.cos(angle),
    line: 0,
  }));
  const calibration = { calibrant: known('LaB6'), wavelength: 5e-11, pixelSize: [2e-4, 2e-4], picks };
  const recipe = textFile('recipe.json', JSON.stringify({ version: 1, series: { files: [frames] }, calibration }));
  const out = join(scratch(), 'g.poni');
  const { geometry } = fiducialJson(
    ['calibrate', '--recipe', recipe, '--dark', dark, '--device', 'cpu', '--out', out, '--save', 'G'],
    { env },
  );
  expect(geometry.distance).toBeCloseTo(0.1, 4);

  const window = await launch({ home: env.FIDUCIAL_HOME });
  const { page, button, step, value } = window;
  const history = page.getByRole('region', { name: 'Run history' });
  await page.getByRole('button', { name: /^G / }).click();
  await expect(page.getByRole('banner')).toContainText('Saved as “G”');
  await step('Runs');
  await button('G').click();
  await expect(value('Distance')).toHaveText(/^\d+\.\d+ ± 0\.\d+ mm$/);
  await button('Rerun').click();
  await expect(history).toContainText('The results are exactly the same', { timeout: 60_000 });
  const [first, second] = ['1', '2'].map((id) => fiducialJson(['runs', 'show', id], { env }));
  expect([second.recipe, second.inputs]).toEqual([first.recipe, first.inputs]);
  expect(second.recipe.calibration.picks).toEqual(picks);

  // The size and the modification time stay as they were.
  const { atimeMs, mtimeMs } = statSync(dark);
  const bytes = readFileSync(dark);
  bytes[bytes.length - 2]++;
  writeFileSync(dark, bytes);
  utimesSync(dark, atimeMs / 1000, mtimeMs / 1000);
  await button('History').click();
  await expect(history.getByText('Input changed')).toHaveCount(2);
  const { inputs } = fiducialJson(['runs', 'show', 'G'], { env });
  expect(inputs.map(({ path, state }) => [path, state])).toEqual([
    [frames, 'unchanged'],
    [dark, 'changed'],
  ]);
  expect(window.problems).toEqual([]);
  await window.app.close();
});
