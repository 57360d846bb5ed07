// Takes the README's picture from the real window, with the simulated demo.
import { join } from 'node:path';
import { planted } from '../../electron/core/demo/planted.ts';
import { root } from './paths.ts';
import { launch } from './window.ts';

const { app, page, button, step, drag, screenPoint, settled } = await launch({ size: [1360, 830] });
const at = (row: number, column: number) => screenPoint(planted.shape, row, column);
await page.emulateMedia({ colorScheme: 'dark' });
await button('Open the demo').click();
await step('Mask');
await button('Ellipse').click();
await drag(await at(170, 291), await at(222, 343));
await button('Polygon').click();
for (const [row, column] of [
  [194, 336],
  [287, 600],
  [303, 600],
  [210, 334],
])
  await page.mouse.click(...(await at(row, column)));
await page.keyboard.press('Enter');
await step('Correct');
await button('Corrected').click();
await page.mouse.click(...(await at(108, 317)));
await page.getByRole('heading', { name: /^Row/ }).waitFor();
await settled();
await page.screenshot({ path: join(root, 'docs/window.png') });
await app.close();
