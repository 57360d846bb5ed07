import { expect, test } from '@playwright/test';
import { lambdaFolder } from '../support/lambda.ts';
import { launch } from '../support/window.ts';

test("a rectangle across the gap between a Lambda's modules masks both, and stays so in the array", async () => {
  const window = await launch({ args: [lambdaFolder().folder] });
  const { page, button, step, value, image } = window;
  const at = (row: number, column: number) => window.screenPoint([23, 12], row, column);
  try {
    await step('Mask');
    await button('Assembled').click();
    await expect(image.getByText('m2', { exact: true })).toBeVisible();
    await button('Rectangle').click();
    await window.drag(await at(5, 1), await at(9, 4));
    await expect(value('Together')).toHaveText('7');
    await page.mouse.move(...(await at(9.5, 3.5)));
    await expect(page.getByRole('contentinfo')).toContainText(/m2\s+·\s+row 7, column 3/);

    await button('Assembled').click();
    await expect(image.getByText('m2', { exact: true })).toBeHidden();
    await expect(value('Together')).toHaveText('7');
    expect(window.problems).toEqual([]);
  } finally {
    await window.app.close();
  }
});
