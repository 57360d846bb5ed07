import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { launch } from '../support/window.ts';

test('axe finds nothing serious in any step or dialog, in either theme', async () => {
  const window = await launch();
  const { page, button, step, settled } = window;
  const findings = new Set<string>();

  async function check(place: string) {
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      // The usual mode opens a second page, which Electron cannot. Only the colours differ between themes.
      const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
      const { violations, passes } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
      expect(passes.length).toBeGreaterThan(0);
      for (const { id, impact, nodes } of violations) {
        if (impact !== 'serious' && impact !== 'critical') continue;
        for (const { html } of nodes) findings.add(`${place}, ${colorScheme}: ${id}: ${html.slice(0, 160)}`);
      }
    }
  }

  async function unfoldAll() {
    const folded = page.getByRole('complementary').getByRole('heading').getByRole('button', { expanded: false });
    while ((await folded.count()) > 0) await folded.first().click();
  }

  await expect(button('Open the demo')).toBeVisible();
  await check('Welcome');
  await button('Open the demo').click();
  await settled();
  await window.image.click();

  await step('Mask');
  await button('Sector').click();
  await button('Add one at the centre of the view').click();
  await button('Add a layer').click();
  await button('Threshold').click();
  await expect(page.getByRole('slider', { name: 'Threshold above' })).toBeVisible();
  await button('Compare before and after').click();
  await button('Line profile').click();
  await button('Display').click();
  await check('Mask');

  for (const name of ['Series', 'Maps', 'Correct', 'Geometry']) {
    await step(name);
    await unfoldAll();
    await settled();
    await check(name);
  }
  for (const keys of ['F1', 'Control+e', 'Control+s']) {
    await page.keyboard.press(keys);
    await expect(page.getByRole('dialog')).toBeVisible();
    await check(`The dialog of ${keys}`);
    if (keys !== 'Control+s') await page.keyboard.press('Escape');
  }
  await page.keyboard.type('A run\n');
  await expect(page.getByRole('banner')).toContainText('Saved as');
  await step('Runs');
  await expect(page.getByRole('main')).toContainText('A run');
  await check('Runs');
  await button('Approve…').click();
  await check('Approve');
  await button('Approve').click();
  await window.menu('earlierWork');
  await check('Earlier work');

  expect([...findings]).toEqual([]);
  expect(window.problems).toEqual([]);
  await window.app.close();
});
