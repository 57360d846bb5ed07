// Drives the real window for parts/window.ts: window-session.ts FOLDER, where pyfai_peer.py has written.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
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

/**
 * From the event's own time stamp until the page has drawn a frame in which all that is in sight is up to date.
 * It fails if the picture was neither moved nor painted.
 */
function startTiming(type: string) {
  const stage = document.querySelector('[aria-label=Image]');
  const { prototype } = CanvasRenderingContext2D;
  const { putImageData } = prototype;
  let wasPainted = false;
  prototype.putImageData = function (...parts) {
    wasPainted ||= stage.contains(this.canvas);
    putImageData.apply(this, parts);
  };
  const mover = stage.querySelector('canvas').parentElement;
  const { transform } = mover.style;
  globalThis.timed = (async () => {
    const { timeStamp } = await new Promise<Event>((done) =>
      addEventListener(type, done, { once: true, capture: true }),
    );
    await new Promise(requestAnimationFrame);
    while (stage.ariaBusy === 'true') {
      await new Promise((done) => {
        const observer = new MutationObserver(() => done(observer.disconnect()));
        observer.observe(stage, { attributeFilter: ['aria-busy'] });
      });
      await new Promise(requestAnimationFrame);
    }
    const ms = await scheduler.postTask(() => performance.now() - timeStamp, { priority: 'user-blocking' });
    prototype.putImageData = putImageData;
    if (!wasPainted && (type !== 'pointermove' || mover.style.transform === transform)) {
      throw new Error(`The ${type} event did not change the picture.`);
    }
    return ms;
  })();
}

/** The median over some rounds, after two that warm up. `prepare` is not timed. */
async function median(rounds: number, type: string, act, prepare?) {
  const times = [];
  for (let round = 0; round < rounds + 2; round++) {
    await prepare?.(round);
    await page.evaluate(startTiming, type);
    // Events come at every phase of the screen's frames.
    await page.waitForTimeout((7 * round) % 17);
    await act(round);
    times.push(await page.evaluate('timed'));
  }
  return times.slice(2).sort((a, b) => a - b)[Math.floor(rounds / 2)];
}

/** What the last round set going, such as the pattern, must not count in this one. */
async function idle() {
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  await page.waitForTimeout(30);
}

const { x, y, width, height } = await image.boundingBox();
const [middleX, middleY] = [x + width / 2, y + height / 2];

// Zoomed in so far that every step of the drag brings pixels into sight that were not there at its start.
for (let times = 0; times < 3; times++) await button('Zoom in').click();
const drag = (right: number, down: number) => page.mouse.move(middleX + right, middleY + down);
await drag(-400, -280);
await page.mouse.down();
await drag(0, 0);
await page.mouse.up();
await button('Zoom in').click();
await settled();
await drag(400, 280);
await page.mouse.down();
const panMs = await median(31, 'pointermove', (round) => drag(376 - 24 * round, 264 - 16 * round));
await page.mouse.up();
await button('Fit the image').click();

// Nothing is drawn ahead for a zoom, so this is the cost of a whole new picture.
await image.focus();
const zoomMs = await median(5, 'keydown', (round) => page.keyboard.press(round % 2 ? '-' : '+'), idle);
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
    await idle();
  },
);

// The dearest of the corrections: its map is computed anew, and then the frame.
await step('Correct');
await page.getByRole('slider', { name: 'Polarization factor' }).focus();
await settled();
const correctionMs = await median(11, 'keydown', () => page.keyboard.press('ArrowLeft'), idle);

const device = await chooser.locator(':checked').innerText();
await app.close();
if (problems.length > 0) throw new Error(problems.join('\n'));
console.log(JSON.stringify({ panMs, maskEditMs, correctionMs, zoomMs, device, window: size }));
