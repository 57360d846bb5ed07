import { expect, test } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parsePoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { launch } from '../support/window.ts';

test('the dialog says what a format loses before it writes, and writes what the command does', async () => {
  const modules = [
    { top: 0, left: 0, height: 192, width: 512 },
    { top: 192, left: 0, height: 192, width: 512, shiftColumn: 1.5 },
  ];
  const geometry = { ...parsePoni(poniG({ Rot3: 0.01 }), 'g.poni').geometry, modules };
  const recipe = textFile(
    'recipe.json',
    JSON.stringify({
      version: 2,
      series: { files: [imageFile('uint16', shapeG, (i) => i % 97)] },
      geometry,
      mask: { shapes: [{ kind: 'rectangle', top: 2, left: 5, height: 1, width: 1 }] },
    }),
  );
  const home = scratch();
  fiducialJson(
    ['correct', '--recipe', recipe, '--device', 'cpu', '--out', join(home, 'x.h5'), '--save', 'two modules'],
    {
      env: { FIDUCIAL_HOME: home },
    },
  );
  const { app, page, button, choose, inMain, problems, settled, step } = await launch({ home, args: [recipe] });
  const dialog = page.getByRole('dialog');
  const pick = (name: string) => dialog.getByRole('radio', { name }).check();
  await settled();

  await button('Export').click();
  await expect(dialog).toContainText('pyFAI holds the whole calibration');
  await expect(dialog).toContainText('geometry.detector.h5');
  await pick('jungfrau_utils');
  await expect(dialog).toContainText('needs JUNGFRAU pedestals');
  await expect(button('Export for jungfrau_utils…')).toBeDisabled();
  await pick('FIT2D');
  // The closest plane takes up a part of the 1.5 pixels, and turns a little more about the beam for it.
  await expect(dialog.getByRole('region', { name: 'FIT2D cannot hold' }).getByRole('listitem')).toHaveText([
    /modules.*up to 1\.04 px/,
    /rot3.*up to 4\.59 px/,
  ]);

  const folder = scratch();
  const written = () => readFileSync(join(folder, 'XDS.INP'), 'utf8');
  const byCommand = (...flags: string[]) => {
    const { files } = fiducialJson(['export', '--recipe', recipe, '--format', 'xds', '--out', scratch(), ...flags]);
    return readFileSync(files.geometry, 'utf8');
  };
  await pick('XDS');
  await choose('Export for XDS…', folder);
  await button('Done').click();
  const withSegments = written();
  expect(withSegments).toBe(byCommand());
  expect(withSegments).toContain('UNTRUSTED_RECTANGLE= 5 7 2 4');

  await test.step('nothing is replaced unasked', async () => {
    const exportAgain = async (response: number) => {
      await inMain(({ dialog }, answer) => {
        globalThis.wasAsked = false;
        dialog.showMessageBox = async () => ((globalThis.wasAsked = true), { response: answer });
      }, response);
      await dialog.getByRole('combobox', { name: 'Panels' }).selectOption('one');
      await expect(dialog).toContainText('up to 1.04 px');
      await choose('Export for XDS…', folder);
      await expect.poll(() => inMain(() => globalThis.wasAsked)).toBe(true);
    };
    await button('Export').click();
    await exportAgain(0);
    expect(written()).toBe(withSegments);
    await exportAgain(1);
    await expect(dialog.getByRole('region', { name: 'Not exported' })).toContainText('modules');
    await button('Done').click();
    expect(written()).toBe(byCommand('--panels', 'one'));
  });

  await test.step('a saved run is exported from the Runs step', async () => {
    const forRun = scratch();
    await step('Runs');
    await page.getByText('two modules').first().click();
    await button('Export…').click();
    await expect(dialog).toContainText('Export two modules');
    await pick('CrystFEL');
    await expect(button('Export for CrystFEL…')).toBeEnabled();
    await choose('Export for CrystFEL…', forRun);
    await button('Done').click();
    expect(readdirSync(forRun)).toEqual(['geometry.geom', 'mask.h5']);
  });
  expect(problems).toEqual([]);
  await app.close();
});
