import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { scratch } from '../support/paths.ts';
import { calibrateScan } from '../support/scan-window.ts';
import { degree, geometryWith, positionsOf, scanFiles } from '../support/scans.ts';
import { launch } from '../support/window.ts';

test('a scan on an arm is calibrated, merged into one pattern, and exported at a position', async () => {
  const motions = [{ kind: 'arm', value: 'tth', axis: [0, 1, 0], scale: degree }];
  const truth = geometryWith({ shape: [100, 300] }, { distance: 0.3, poni1: 0.007, poni2: 0.03, motions });
  const window = await launch();
  const { page, button, choose, field, step } = window;
  await calibrateScan(window, scanFiles(truth, positionsOf('tth', 10.5, 1.9, 14)));
  await expect(page.getByRole('figure', { name: 'Residuals against tth' })).toBeVisible();
  await button('Residuals').click();
  await expect(page.getByText(/^0\.0\d\d px RMS, measured anew/)).toBeVisible();

  await step('Patterns');
  await page.getByRole('combobox', { name: 'One pattern for' }).selectOption('all frames');
  await button('Integrate series').click();
  await button('Combined').click();
  await expect(page.getByRole('figure', { name: 'Pattern of 14 frames' })).toBeVisible();

  await step('Geometry');
  await page.getByRole('checkbox', { name: /^Set the arm to one position/ }).check();
  await field('Position of tth').fill('30');
  await field('Position of tth').press('Enter');
  await expect(page.getByText(/rings of LaB6, /)).toBeVisible();
  await button('Export').click();
  const folder = scratch();
  await choose('Export for pyFAI…', folder);
  await button('Done').click();
  const [, rot2] = /^Rot2: (.*)$/m.exec(readFileSync(join(folder, 'geometry.poni'), 'utf8'));
  expect(Math.abs(Number(rot2)) / degree).toBeCloseTo(30, 0);
  expect(window.problems).toEqual([]);
  await window.app.close();
});
