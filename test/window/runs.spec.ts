import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { launch } from '../support/window.ts';

test('the history is searched, compared, relinked, branched, bundled, reported and binned', async () => {
  const [home, folder] = [scratch(), scratch()];
  const env = { FIDUCIAL_HOME: home };
  const columns = shapeG[1];
  const frames = imageFile('uint16', shapeG, (i) => 500 + (i % 97), join(folder, 'frames.h5'));
  const mask = imageFile('uint8', shapeG, (i) => Number(i === 2 * columns + 5), join(folder, 'mask.h5'));
  const darks = [0, 1].map((warmth) =>
    imageFile('float32', shapeG, (i) => 100 + (warmth * (i % columns)) / 100, join(folder, `dark-${warmth}.h5`)),
  );
  const poni = (Distance) => ['--poni', textFile('g.poni', poniG({ Distance }))];
  const first = [
    'correct',
    frames,
    '--device',
    'cpu',
    '--out',
    join(scratch(), 'out.h5'),
    '--dark',
    darks[0],
    ...poni(0.1),
  ];
  fiducialJson([...first, '--save', 'Monday', '--tag', 'approved', '--notes', '<img src=x> after the shutdown'], {
    env,
  });
  fiducialJson(['runs', 'branch', '1', '--dark', darks[1], '--mask', mask, ...poni(0.1002), '--save', 'Tuesday'], {
    env,
  });

  const window = await launch({ home });
  const { page, button, field, step, value } = window;
  const history = page.getByRole('region', { name: 'Run history' });
  const rows = history.getByRole('table', { name: 'Saved runs' }).locator('tbody tr');
  const row = (table, name) => history.getByRole('table', { name: table }).getByRole('row', { name }).getByRole('cell');
  const choose = (name) => history.getByRole('button', { name, exact: true }).click();
  const expectAccessible = async () => {
    expect(
      (await new AxeBuilder({ page }).setLegacyMode().analyze()).violations.map(({ id, nodes }) => [id, nodes[0].html]),
    ).toEqual([]);
  };
  await step('Runs');

  await test.step('search and filter', async () => {
    await expect(rows).toHaveText([/Tuesday/, /Monday.*Approved/]);
    await field('Search runs').fill('SHUTDOWN');
    await expect(rows).toHaveText([/Monday/]);
    await choose('Monday');
    await expect(page.getByRole('complementary')).toContainText('<img src=x> after the shutdown');
    await expect(value('Distance')).toHaveText('100 mm');
    await button('Clear the filters').click();
    await page.getByLabel('Current at').fill('2100-01-01T00:00');
    await expect(history).toContainText('Tuesday was current');
    await page.getByRole('combobox', { name: 'Tag' }).selectOption('approved');
    await expect(history).toContainText('Monday was current');
    await button('Clear the filters').click();
    await expectAccessible();
  });

  await test.step('compare, with no series open', async () => {
    await page.getByRole('checkbox', { name: 'Select run 2' }).check();
    await button('Compare the two').click();
    await expect(row('Results', 'Distance')).toHaveText(['100 mm', '100.2 mm', '0.2 mm', '–']);
    await expect(row('Bad pixels', 'Newly bad')).toHaveText(['1', '[2, 5]']);
    await expectAccessible();
    await button(/View the map: Dark: run 2 minus run 1/).click();
    await window.settled();
    await page.mouse.click(...(await window.screenPoint(shapeG, 100.5, 300.5)));
    await expect(page.getByRole('complementary')).toContainText(/\b(3|2\.99\d*|3\.0\d*)\b/);
    await page.getByRole('button', { name: /^Close/ }).click();
    await choose('Drift');
    await expect(history.getByRole('application', { name: /^Distance \(mm\) against Saved/ })).toBeVisible();
    await expect(history).toContainText('The same in every run: PONI 1');
    await expectAccessible();
    await choose('History');
  });

  await test.step('mark and relink moved inputs, and reopen without the dark', async () => {
    const moved = join(scratch(), 'archive');
    renameSync(folder, moved);
    rmSync(join(moved, 'dark-1.h5'));
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    await expect(rows).toHaveText([/Input missing/, /Input missing/]);
    await choose('Monday');
    await expect(button('Relink from a folder…')).toBeVisible();
    await button('Reopen').click();
    await expect(page.getByText('The frames of “Monday” are missing')).toBeVisible();
    await expectAccessible();
    await window.choose('Relink from a folder…', moved);
    await expect(rows.nth(1)).not.toContainText('Input missing');
    await choose('Tuesday');
    await window.choose('Relink from a folder…', moved);
    await expect(page.getByText('holds no file with the content of 1 input')).toBeVisible();
    await button('Reopen').click();
    await expect(page.getByRole('banner')).toContainText('Saved as “Tuesday”');
    await expect(page.getByText("The run's own copy is used for the dark")).toBeVisible();
  });

  await test.step('branch', async () => {
    await step('Runs');
    await choose('Monday');
    await expect(value('Tags')).toHaveText('approved');
    await button('Branch').click();
    await expect(page.getByRole('banner')).toContainText('Not saved');
    await button('Save run').click();
    for (const [name, text] of Object.entries({
      Name: 'Wednesday',
      Operator: 'night shift',
      Tags: 'a, b',
      Notes: 'one\ntwo',
    })) {
      await field(name).fill(text);
    }
    await expectAccessible();
    await button('Save').click();
    await expect(page.getByRole('banner')).toContainText('Saved as “Wednesday”');
    const [third, , monday] = fiducialJson(['runs', 'list'], { env }).runs;
    expect(third).toMatchObject({
      operator: 'night shift',
      tags: ['a', 'b'],
      notes: 'one\ntwo',
      parent: monday.uuid,
      figures: monday.figures,
    });
  });

  await test.step('apply another run to the open frames', async () => {
    await step('Runs');
    await choose('Tuesday');
    await expect(value('Distance')).toHaveText('100.2 mm');
    await button('Apply to the open frames').click();
    await expect(page.getByText('This is a branch of “Tuesday”')).toBeVisible();
    await expect(page.getByRole('banner')).toContainText('Not saved');
  });

  await test.step('report, bundle, bin and import', async () => {
    const [report, bundle] = [join(scratch(), 'report.pdf'), join(scratch(), 'run.fiducial')];
    await step('Runs');
    await choose('Wednesday');
    await expect(value('Operator')).toHaveText('night shift');
    await window.choose('Report…', report);
    await expect(page.getByText(`Wrote ${report}`)).toBeVisible();
    expect(python('oracle/read_report.py', report)).toMatchObject([
      { text: expect.stringMatching(/Branch of\s+Monday/) },
    ]);
    await window.choose('Bundle…', bundle);
    await expect(page.getByText(`Wrote ${bundle}`)).toBeVisible();

    await button('Delete').click();
    await expect(rows).toHaveCount(2);
    await button(/^Bin/).click();
    await choose('Wednesday');
    await button('Restore').click();
    await expect(history).toContainText('The bin is empty');
    await choose('History');
    await choose('Wednesday');
    await button('Delete').click();
    await button(/^Bin/).click();
    await button('Empty the bin…').click();
    await button('Remove for good').click();
    await expect(history).toContainText('The bin is empty');

    await window.choose('Import…', bundle);
    await expect(rows).toHaveText([/Wednesday/, /Tuesday/, /Monday/]);
    await button('Verify').click();
    await expect(page.getByText('Checked 3 runs with their maps: all are sound')).toBeVisible();
  });
  expect(window.problems).toEqual([]);
  await window.app.close();
});
