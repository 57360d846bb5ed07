import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { join } from 'node:path';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { fiducialJson } from '../support/cli.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { launch } from '../support/window.ts';

test('a real EIGER that was tilted is recalibrated, saved and exported in two clicks', async () => {
  test.skip(!realData, 'FIDUCIAL_REAL_DATA is not set');
  const [before, after] = ['Normal_0042', 'tilt5comb_0047'].map((name) => real(`eiger-lab6-tilt/LaB6_${name}.hdf`));
  const [home, beamline] = [scratch(), scratch()];
  const json = (...words: string[]) => fiducialJson(words, { env: { FIDUCIAL_HOME: home } });
  const fit = (file: string, ...more: string[]) => {
    const out = join(scratch(), 'fit.poni');
    json('calibrate', file, '--calibrant', 'LaB6', '--device', 'cpu', '--out', out, ...more);
    return readPoni(out).geometry;
  };
  fit(before, '--save', 'before');
  json('runs', 'approve', 'before');
  let window = await launch({ home });
  await window.step('Runs');
  await window.button('before').click();
  await window.button('Export…').click();
  await window.choose('Export for pyFAI…', beamline);
  await window.button('Done').click();
  await window.app.close();

  window = await launch({ home, args: [after] });
  await window.button('Refit from before').click();
  await expect(window.page.getByRole('row', { name: /^Rotation 1/ })).toContainText(/−[89]\.\d+ ± 0\.0\d+°\s*\d+ σ/);
  for (const colorScheme of ['light', 'dark'] as const) {
    await window.page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page: window.page }).setLegacyMode().analyze();
    expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
  }
  await window.button('Save and export').click();
  await expect(window.page.getByText('and exported')).toBeVisible();

  const [exported, fresh] = [readPoni(join(beamline, 'geometry.poni')).geometry, fit(after)];
  const [{ figures }] = json('runs', 'list').runs;
  for (const name of ['distance', 'poni1', 'poni2', 'rot1', 'rot2']) {
    expect(exported[name]).toBe(figures[name].value);
    expect(Math.abs(exported[name] - fresh[name]), name).toBeLessThan(figures[name].sigma);
  }
  expect(window.problems).toEqual([]);
  await window.app.close();
});
