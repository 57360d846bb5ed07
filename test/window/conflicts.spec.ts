import { expect, test } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { geometryG, powderMeans } from '../support/powder.ts';
import { seriesFile } from '../support/simulated.ts';
import { sharedWindow } from '../support/shared-window.ts';

const reopen = sharedWindow();

test('a conflict stops the pattern until it is settled or allowed, and corrected frames are not corrected again', async () => {
  const means = powderMeans(geometryG, shapeG);
  const frames = seriesFile('uint16', [2, ...shapeG], (pixel) => 100 + means[pixel], { exposure: 10 });
  const even = (level, exposure) => seriesFile('uint16', shapeG, () => level, { exposure });
  const recipe = {
    version: 2,
    series: { files: [frames] },
    geometry: geometryG,
    saturation: { enabled: true, value: 300 },
  };
  const window = await reopen(textFile('recipe.json', JSON.stringify(recipe)));
  const { page, button, choose } = window;
  const [banner, pattern] = [page.getByRole('banner'), page.getByRole('group', { name: 'Pattern', exact: true })];
  const question = page.getByRole('dialog', { name: 'The inputs contradict each other' });
  await window.step('Correct');
  await expect(pattern).toContainText(/\d+ saturated bins/);

  await choose('Load a dark…', even(10, 1));
  await expect(banner).toContainText('1 conflict');
  await expect(pattern).toContainText("exposure is 1 s, but the frames' is 10 s");
  await window.step('Patterns');
  await button('Integrate series').click();
  await expect(question).toBeVisible();
  await button('Go back').click();
  await expect(pattern).not.toContainText('Pattern of frame');

  const saved = join(scratch(), 'pattern.xye');
  await button("Save this frame's pattern").click();
  await choose('Go on anyway', saved);
  await expect(page.getByText('Wrote the pattern of frame 0')).toBeVisible();
  expect(readFileSync(saved, 'utf8')).toMatch(/Corrections: dark, solidAngle.*\[exposure-differs\]/s);
  await expect(pattern).toContainText('Pattern of frame 0');
  await window.step('Correct');
  await page
    .getByRole('complementary')
    .getByRole('checkbox', { name: /Go on anyway/ })
    .uncheck();
  await expect(pattern).toContainText('exposure is 1 s');

  await button('Remove the dark').click();
  await choose('Load a dark…', even(100, 10));
  await choose('Load a flat…', even(5100, 10));
  await expect(pattern).toContainText('this flat holds raw counts');
  await button('Same dark').click();
  await expect(banner).not.toContainText('conflict');

  const corrected = join(scratch(), 'corrected.h5');
  await button(/^Export/).click();
  await choose('Export the series…', corrected);
  await expect(page.getByText(`Wrote ${corrected}`)).toBeVisible();
  await window.step('Series');
  await choose('Open frames…', corrected);
  await expect(window.value('Applied already')).toHaveText('dark and flat');
  await window.step('Correct');
  await expect(page.getByRole('complementary')).toContainText('they are not applied again');
  await expect(pattern).toContainText(/\d+ saturated bins/);
});
