// Drives the real window for parts/window.ts: window-session.ts FOLDER, where simulate.py has written.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPoni } from '../../electron/core/formats/poni-reader.ts';
import { launch } from '../support/window.ts';

const folder = process.argv[2];
const dataset = (name) => join(folder, `series.h5::/${name}`);
const recipe = {
  version: 1,
  series: { files: [dataset('frames')] },
  geometry: readPoni(join(folder, 'geometry.poni')).geometry,
  mask: { file: dataset('mask') },
  dark: { enabled: true, file: dataset('dark') },
  flat: { enabled: true, file: dataset('flat') },
  solidAngle: { enabled: true },
  polarization: { enabled: true },
};
writeFileSync(join(folder, 'recipe.json'), JSON.stringify(recipe));

const size = [1440, 900];
const { app, page, image, button, step, settled, problems } = await launch({
  args: [join(folder, 'recipe.json')],
  size,
});
const chooser = page.getByRole('combobox', { name: 'Compute device' });
await chooser.selectOption('cpu');
await button('Corrected').click();
await settled();

/** From the event's own time stamp until the frame after the last new picture has been drawn. */
const timing = `(type) => {
  const { prototype } = CanvasRenderingContext2D;
  const { putImageData } = prototype;
  globalThis.timed = new Promise((done) => addEventListener(type, ({ timeStamp }) => {
    prototype.putImageData = function (...parts) {
      putImageData.apply(this, parts);
      if (!this.canvas.isConnected) return;
      requestAnimationFrame(() => {
        if (this.canvas.closest('[aria-busy=true]')) return;
        prototype.putImageData = putImageData;
        scheduler.postTask(() => done(performance.now() - timeStamp), { priority: 'user-blocking' });
      });
    };
  }, { once: true, capture: true }));
}`;

/** The median over some rounds, after two that warm up. `prepare` is not timed. */
async function median(rounds: number, type: string, act, prepare?) {
  const times = [];
  for (let round = 0; round < rounds + 2; round++) {
    await prepare?.(round);
    // What the last round set going, such as the pattern, must not count in this one.
    await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
    await page.waitForTimeout(30);
    await page.evaluate(`(${timing})('${type}')`);
    await act(round);
    times.push(await page.evaluate('timed'));
  }
  return times.slice(2).sort((a, b) => a - b)[Math.floor(rounds / 2)];
}

const { x, y, width, height } = await image.boundingBox();
const [middleX, middleY] = [x + width / 2, y + height / 2];

// A fitted image pans with no new picture. Just beyond that, a pan reads the most pixels.
await button('Zoom in').click();
await page.mouse.move(middleX, middleY);
await page.mouse.down();
const panMs = await median(31, 'pointermove', (round) =>
  page.mouse.move(middleX + (round % 2 ? 20 : -20), middleY + (round % 2 ? 30 : -30) + round),
);
await page.mouse.up();
await button('Fit the image').click();

await step('Mask');
await button('Ellipse').click();
const maskEditMs = await median(
  11,
  'pointerup',
  () => page.mouse.up(),
  async (round) => {
    await page.mouse.move(middleX - 250 + 30 * round, middleY - 200 + 20 * round);
    await page.mouse.down();
    await page.mouse.move(middleX - 170 + 30 * round, middleY - 140 + 20 * round);
  },
);

// The dearest of the corrections: its map is computed anew, and then the frame.
await step('Correct');
await page.getByRole('slider', { name: 'Polarization factor' }).focus();
await settled();
const correctionMs = await median(11, 'keydown', () => page.keyboard.press('ArrowLeft'));

const device = await chooser.locator(':checked').innerText();
await app.close();
if (problems.length > 0) throw new Error(problems.join('\n'));
console.log(JSON.stringify({ panMs, maskEditMs, correctionMs, device, window: size }));
