import { expect, test } from '@playwright/test';
import { join } from 'node:path';
import { readSpline } from '../../electron/core/instrument/distortion/spline-file.ts';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { holeGridImage } from '../support/hole-grid.ts';
import { scratch } from '../support/paths.ts';
import { ask } from '../support/python.ts';
import { splineFile, wavySpline } from '../support/splines.ts';
import { sharedWindow } from '../support/shared-window.ts';
import { numberIn } from '../support/window.ts';

const reopen = sharedWindow();

test('measures a hole grid, warps by its spline, and lists a beam path', async () => {
  const window = await reopen();
  const { page, button, choose, step, toggle, value, picture } = window;
  const grid = imageFile('uint16', shapeG, holeGridImage(shapeG));
  await choose(/^Open frames/, grid);
  await step('Correct');
  await picture();

  await test.step('a spline for another detector is refused', async () => {
    await button('Distortion').click();
    await choose('Load a FIT2D spline…', splineFile(wavySpline([400, 400])));
    await expect(page.getByText(/spline for a detector of 400 × 400/)).toBeVisible();
    await expect(toggle('Distortion')).not.toBeChecked();
  });

  await test.step('the grid gives arrows, residuals and a spline', async () => {
    await page.getByText('Measure it from a hole grid').click();
    await window.enter('Hole pitch', '3.2');
    await button('Find the holes and fit').click();
    await expect(value('Holes')).toContainText(/7\d\d, square/);
    expect(await numberIn(value('Residuals'))).toBeLessThan(0.05);
    await expect(page.locator('path.arrows')).toHaveAttribute('d', /^M.{10000}/);
    await expect(page.getByRole('region', { name: 'Plots' })).toContainText('Residuals of the holes');
    await picture();
    const spline = join(scratch(), 'grid.spline');
    await choose('Save the spline and use it…', spline);
    await expect(toggle('Distortion')).toBeChecked();
    expect(readSpline(spline).holePitch).toBeCloseTo(0.0032, 9);
    await button('Close').click();
  });

  await test.step('the warp follows its kernel and reports its grid', async () => {
    const unwarped = await picture();
    await toggle('Warp').check();
    await expect(value('Position error')).toHaveText('none: exact');
    const warped = await picture();
    await page.getByRole('combobox', { name: 'Kernel', exact: true }).selectOption('nearest');
    expect(new Set([unwarped, warped, await picture()]).size).toBe(3);
    await page.getByText('Flags, grid and flux').click();
    await window.enter('Grid pitch', '20');
    await expect(value('Position error')).toHaveText(/^0\.0\d+ px at most/);
    await value('Without data').scrollIntoViewIfNeeded();
    await picture();
  });

  await test.step('the series is exported warped, or on request as it lies', async () => {
    const exported = async (warps: boolean) => {
      const file = join(scratch(), 'series.h5');
      await button('Export').click();
      await page.getByRole('checkbox', { name: /^Warp the frames/ }).setChecked(warps);
      await choose('Export the series…', file);
      await expect(page.getByText(file)).toBeVisible();
      return ask('digest', file, '/entry/data/data');
    };
    const plain = join(scratch(), 'plain.h5');
    fiducialJson(['correct', grid, '--out', plain]);
    const asItLies = ask('digest', plain, '/entry/data/data');
    expect(await exported(true)).not.toEqual(asItLies);
    expect(await exported(false)).toEqual(asItLies);
    await toggle('Warp').uncheck();
    await toggle('Distortion').uncheck();
  });

  await test.step('the beam path gives a divisor and a shadow', async () => {
    await choose('Load a PONI…', textFile('g.poni', poniG()));
    await button('Beam path').click();
    for (const kind of ['Gas', 'Sensor', 'Beamstop']) {
      await button('Add').click();
      await button(kind).click();
    }
    await expect(value('Energy')).toHaveText('24.797 keV');
    await expect(value('Divisor')).toHaveText(/^1\.000\d to 1\.2\d+$/);
    await window.enter('Arm width', '0');
    await window.enter('Diameter', '4');
    await expect(value('In shadow')).toHaveText('1356 px');
    await window.enter('Arm width', '1');
    await value('In shadow').scrollIntoViewIfNeeded();
    await picture();
    await button(/^Sensor: Si/).click();
    await button('View the map: Transmission').first().click();
    await picture();
  });
});
