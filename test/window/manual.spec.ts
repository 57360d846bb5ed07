import { expect, test } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { textFile } from '../support/fixtures.ts';
import { root } from '../support/paths.ts';
import { smallInputs } from '../support/runs.ts';
import { launch } from '../support/window.ts';

const docs = join(root, 'docs');
const withPicture = readdirSync(docs, { recursive: true, encoding: 'utf8' }).find(
  (name) => name.endsWith('.md') && readFileSync(join(docs, name), 'utf8').includes('.png)'),
);

test("the window offers the site's detector, and its Help menu opens the manual", async () => {
  const env = { FIDUCIAL_SITE_FILE: textFile('site.yaml', 'detectors: {Ours: {shape: [4, 6], pixelSize: 75}}') };
  const { app, page, menu, inMain, keptRecipe } = await launch({ env, args: [smallInputs().frames] });
  await page.getByRole('combobox', { name: 'Detector model' }).selectOption('Ours');
  const { series } = await keptRecipe((recipe) => recipe.series.detector);
  expect(series.detector).toEqual({ name: 'Ours', shape: [4, 6], module: [4, 6], gap: [0, 0], pixelSize: 75e-6 });

  const [manual] = await Promise.all([app.waitForEvent('window'), menu('manual')]);
  const [, title] = /^# (.+)/m.exec(readFileSync(join(docs, 'README.md'), 'utf8'));
  const heading = manual.getByRole('heading', { level: 1 });
  await expect(heading).toHaveText(title);

  await manual.getByRole('searchbox').fill('FIDUCIAL_SITE_FILE umask');
  await manual.keyboard.press('Enter');
  await manual.getByRole('link', { name: 'Setting up a beamline' }).click();
  await expect(heading).toHaveText('Setting up a beamline');
  await manual.locator('a[href="#sharing-a-store"]').first().click();
  await expect(manual.getByRole('heading', { name: 'Sharing a store' })).toBeInViewport();

  await manual.goto(`app://manual/${withPicture}`);
  expect(
    await manual
      .locator('img')
      .first()
      .evaluate((image: HTMLImageElement) => image.naturalWidth),
  ).toBeGreaterThan(0);

  // A link to the web goes to the system's browser, and any other that leaves the manual nowhere.
  await inMain(({ shell }) => void (shell.openExternal = async (url) => void (shell.opened = url)));
  for (const href of ['https://example.invalid/', 'app://fiducial/index.html', `file://${docs}/site.md`])
    await manual.evaluate((to) => Object.assign(document.createElement('a'), { href: to }).click(), href);
  await expect.poll(() => inMain(({ shell }) => shell.opened)).toBe('https://example.invalid/');
  expect(await manual.evaluate(() => [location.href, 'fiducial' in window])).toEqual([
    `app://manual/${withPicture}`,
    false,
  ]);

  // The manual does not keep the application alive.
  await Promise.all([app.waitForEvent('close'), page.close()]);
});
