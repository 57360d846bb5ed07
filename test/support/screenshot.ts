// Goes through the guides' jobs in the real window, with simulated data, and takes the guide's pictures.
// With a folder as its argument it puts every step there instead, in both themes and at two sizes.
import { expect } from '@playwright/test';
import { randomLcg, randomPoisson } from 'd3-random';
import { mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { native } from '../../electron/core/base/native/addon.ts';
import { nexusContents } from '../../electron/core/frames/nexus-output.ts';
import { fiducialJson } from './cli.ts';
import { imageFile, poniG, shapeG, textFile } from './fixtures.ts';
import { root, scratch } from './paths.ts';
import { counted, geometryG, powderMeans } from './powder.ts';
import { darksFile } from './scenes.ts';
import { calibrateScan } from './scan-window.ts';
import { degree, geometryWith, plantedPanels, positionsOf, scanFiles, windmill } from './scans.ts';
import { launch } from './window.ts';

const review = process.argv[2] && resolve(process.argv[2]);
const guideSize = [1280, 720];
const { files, planted } = fiducialJson(['demo', '--out', scratch()]);
const window = await launch();
const { app, page, button, choose, enter, menu, resize, step, screenPoint, problems } = window;
const at = (row: number, column: number) => screenPoint(planted.shape, row, column);
page.setDefaultTimeout(120_000);

async function take(path: string, colorScheme: 'light' | 'dark') {
  await page.emulateMedia({ colorScheme });
  await page.waitForTimeout(400);
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0, { timeout: 120_000 });
  mkdirSync(dirname(path), { recursive: true });
  await page.screenshot({ path });
}

/** `file` is the picture's place in docs/, if the guide has it. */
async function picture(name: string, file?: string, theme: 'light' | 'dark' = 'light') {
  for (const notice of (await button('Dismiss').all()).reverse()) await notice.click().catch(() => undefined);
  await page.mouse.move(40, 600);
  if (!review) return file && take(join(root, 'docs', file), theme);
  for (const size of [[1920, 1080], guideSize]) {
    await resize(size);
    for (const scheme of ['dark', 'light'] as const)
      await take(join(review, `${name}-${size[0]}-${scheme}.png`), scheme);
  }
}

async function calibrantToExport() {
  await picture('welcome');
  await choose('Open frames…', files.powder);
  await page.getByText('Valid pixels').waitFor();
  await picture('series');
  await step('Mask');
  await button('Beamstop').click();
  await page.mouse.click(...(await at(196, 317)));
  await button('Polygon 1').waitFor();
  await button('Select').click();
  await picture('mask', 'guide/mask.png');

  await step('Geometry');
  await picture('geometry-before');
  await page.getByRole('combobox', { name: 'Calibrant' }).selectOption('CeO2');
  await button('Calibrate').click();
  await page
    .getByText(/px RMS/)
    .first()
    .waitFor();
  await button('Save the plot').waitFor();
  await picture('geometry', 'guide/geometry.png');

  await page.keyboard.press('Control+s');
  await page.keyboard.type('CeO₂ at 110 mm');
  await picture('save');
  await page.keyboard.press('Enter');
  await page.getByText('Saved as').first().waitFor();
  await button('Export').click();
  await page.getByText('What is written').waitFor();
  await picture('export', 'guide/export.png');
  await page.keyboard.press('Escape');
}

async function darksAndFlatsToMaps() {
  await step('Maps');
  await picture('maps-before');
  for (const role of ['dark', 'flat']) {
    await choose(`Choose the ${role}s`, files[role]);
    await page.getByText(`simulated-${role}.h5`).waitFor();
  }
  await button('Make the maps').click();
  for (const use of ['dark', 'flat', 'mask']) {
    await page.getByRole('button', { name: `Use as ${use}`, pressed: true }).waitFor();
  }
  await page.getByText(/\d+ defective pixels/).waitFor();
  await picture('maps', 'guide/maps.png');

  await step('Correct');
  for (const name of ['Solid angle', 'Polarization']) await page.getByRole('switch', { name, exact: true }).click();
  await page.mouse.click(...(await at(108, 317)));
  await page.getByRole('heading', { name: /^Row/ }).waitFor();
  await picture('correct', 'window.png', 'dark');
  await button('Compare before and after').click();
  await picture('split', 'guide/split.png');
  await button('Compare before and after').click();
  await step('Runs');
  await picture('runs');
}

/** A simulated powder that expands as it is heated, and changes its phase on the way. */
function heatingSeries() {
  const [frames, rows, columns] = [400, 120, 160];
  const poisson = randomPoisson.source(randomLcg(0.7));
  const counts = (index: number) => {
    const time = Math.floor(index / (rows * columns)) / frames;
    const radius = Math.hypot((Math.floor(index / columns) % rows) + 0.5 - 55, (index % columns) + 0.5 - 70);
    const changed = 1 / (1 + Math.exp(-40 * (time - 0.55)));
    const rings = (radii: number[]) =>
      radii.reduce((sum, r) => sum + Math.exp(-((radius - r * (1 - 0.04 * time)) ** 2)), 0);
    return poisson(5 + 200 * ((1 - changed) * rings([24, 39, 62]) + changed * rings([28, 33, 48, 70])))();
  };
  return imageFile('uint16', [frames, rows, columns], counts, join(scratch(), 'simulated-heating.h5'));
}

async function longSeries() {
  await step('Series');
  await menu('close');
  await choose('Open frames…', heatingSeries());
  await step('Correct');
  await choose('Load a PONI…', textFile('geometry.poni', poniG({ Poni1: 0.011, Poni2: 0.014, Distance: 0.05 })));
  await step('Patterns');
  await enter('Bins', '150');
  await button('Unwrapped').click();
  await picture('unwrapped');
  await button('Integrate series').click();
  await page.getByRole('button', { name: 'Waterfall', pressed: true }).waitFor();
  await expect(page.getByRole('progressbar')).toHaveCount(0, { timeout: 120_000 });
  await picture('waterfall', 'guide/waterfall.png');
  await page.keyboard.press('F1');
  await picture('shortcuts');
}

async function armAndPanels() {
  const motions = [{ kind: 'arm', value: 'tth', axis: [0, 1, 0], scale: degree }];
  const onArm = geometryWith({ shape: [195, 487] }, { distance: 0.4, poni1: 0.015, poni2: 0.045, motions });
  const wobbling = ({ tth }, frame) => ({ tth: tth + 0.001 * Math.sin(frame) });
  const scan = scanFiles(onArm, positionsOf('tth', 8, 1.25, 30), { actual: wobbling });
  await page.keyboard.press('Escape');
  await menu('close');
  await calibrateScan(window, scan);
  await picture('arm', 'guide/arm.png');

  const [layout, folder] = [windmill(), scratch()];
  const { file } = scanFiles(plantedPanels(layout, 1));
  const recipe = textFile('layout.json', JSON.stringify({ version: 2, series: { files: [file] }, geometry: layout }));
  const exported = fiducialJson(['export', '--recipe', recipe, '--format', 'crystfel', '--out', folder]);
  await menu('close');
  await choose('Open frames…', file);
  await step('Geometry');
  await choose('Load a PONI…', exported.files.geometry);
  await page.getByRole('combobox', { name: 'Calibrant' }).selectOption('LaB6');
  await button(/^Modules/).click();
  await page.getByRole('combobox', { name: 'Refine' }).selectOption('Whole poses');
  await button('Calibrate').click();
  await page.getByRole('table', { name: 'Shifts of the modules' }).scrollIntoViewIfNeeded();
  await button('Assembled').click();
  await page.getByText(/px RMS, measured anew/).waitFor();
  await picture('panels', 'guide/panels.png');
}

/** A simulated detector that has been moved along the beam, and has lost some pixels. */
function simulatedCalibrant(name: string, distance: number, dead: number[]) {
  const counts = counted(powderMeans({ ...geometryG, distance }, shapeG, { calibrant: 'CeO2' }), 1 + dead.length);
  const data = Uint32Array.from(counts, (count, pixel) => (dead.includes(pixel) ? 2 ** 32 - 1 : count));
  const datasets = [
    { path: '/entry/data/data', dtype: 'uint32', shape: shapeG, data },
    { path: '/entry/instrument/detector/description', text: 'Simulated detector' },
  ];
  const file = join(scratch(), `${name}.h5`);
  native.writeHdf5(nexusContents({ file, datasets, signal: 'data', simulated: true }));
  return file;
}

async function dailyCalibration() {
  await page.keyboard.press('Escape');
  await step('Series');
  await choose('Open frames…', simulatedCalibrant('ceria-monday', 0.1, []));
  await button('Raw').click();
  await step('Geometry');
  await enter('Pixel size', '200');
  await enter('Energy', '24797');
  await picture('refused');
  await enter('Energy', '24797 eV');
  await button('Calibrate').click();
  await page.getByText(/rings of CeO2/).waitFor();
  await button('Export').click();
  // The picture shows this folder's name.
  const exports = join(tmpdir(), 'simulated-beamline');
  mkdirSync(exports);
  process.once('exit', () => rmSync(exports, { recursive: true }));
  await choose('Export for pyFAI…', exports);
  await button('Done').click();
  await button('Save run').click();
  await page.getByRole('checkbox', { name: /^Approve it,/ }).check();
  await button('Save').click();
  await page.getByText('Saved as').first().waitFor();

  await step('Series');
  await choose('Open frames…', simulatedCalibrant('ceria-tuesday', 0.1125, [40_100, 90_300]));
  await button(/^Refit from/).waitFor();
  await picture('daily-offer');
  await button(/^Refit from/).click();
  await page.getByText('Newly bad').waitFor();
  await picture('daily', 'guide/daily.png');
}

/** What the guide leaves out. */
async function sidePaths() {
  await step('Mask');
  await choose(
    'Import a mask…',
    imageFile('uint8', shapeG, (pixel) => Number(pixel % 512 < 30)),
  );
  await button('Use this mask').click();
  await choose(
    'Import a mask…',
    imageFile('uint8', shapeG, (pixel) => Number(pixel < 20_000), join(scratch(), 'top.h5')),
  );
  await picture('import');
  await button('Use this mask').click();
  await picture('layers');
  await step('Maps');
  await button('Dark current').click();
  const darks = [1, 20, 5].map((seconds) => darksFile(join(scratch(), `dark_${seconds}s.h5`), 100 + 3 * seconds));
  await choose('Choose the darks of each exposure', ...darks);
  await enter('Exposure of dark_5s.h5', '5');
  await picture('levels');
  await step('Correct');
  await choose(
    'Load a flat…',
    imageFile('float32', shapeG, (pixel) => 3000 + (pixel % 512)),
  );
  await page.getByRole('switch', { name: 'Warp' }).click();
  await button('Compare before and after').click();
  await picture('raw-flat');
  await step('Patterns');
  await picture('patterns');
  await step('Runs');
  await button('ceria-monday').click();
  await button('Withdraw…').click();
  await picture('withdraw');
  await button('Withdraw').click();
  await page.getByText('was withdrawn on').waitFor();
  await picture('withdrawn');
  await menu('earlierWork');
  await picture('earlier');
  await page.keyboard.press('Escape');
  await menu('close');
  await step('Series');
  await picture('welcome-back');
}

try {
  await calibrantToExport();
  await darksAndFlatsToMaps();
  await longSeries();
  await dailyCalibration();
  if (review) await sidePaths();
  await armAndPanels();
  expect(problems).toEqual([]);
} finally {
  await app.close();
}
