// Times the real window for parts/opening.ts: first-picture-session.ts INPUT..., which are opened in turns.
import { launch } from '../support/window.ts';
import { median } from './timing.ts';

const inputs = process.argv.slice(2);
const rounds = 5;
const { app, page, inMain, menu, button, settled } = await launch();

/** From the click on "Open frames…", whose dialog answers at once, until the first picture has been drawn. */
const timing = `globalThis.timed = new Promise((done) => addEventListener('click', ({ timeStamp }) => {
  const { prototype } = CanvasRenderingContext2D;
  const { putImageData } = prototype;
  prototype.putImageData = function (...parts) {
    putImageData.apply(this, parts);
    if (!this.canvas.closest('[aria-label=Image]')) return;
    prototype.putImageData = putImageData;
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
  };
}, { once: true, capture: true })); undefined`;

const times = inputs.map(() => []);
for (let round = 0; round <= rounds; round++) {
  for (const [index, input] of inputs.entries()) {
    await inMain(({ dialog }, file) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [file] });
    }, input);
    await page.evaluate(timing);
    await button('Open frames…').click();
    const ms = await page.evaluate('timed');
    if (round > 0) times[index].push(ms);
    await settled();
    await menu('close');
    // What the series set going, such as the check of its files, must not count for the next.
    await page.waitForTimeout(400);
  }
}
await app.close();
console.log(JSON.stringify(times.map(median)));
