// Where the panels of a Lambda and of a raw JUNGFRAU lie without a geometry file, and what a PONI means for them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { workFromJson } from '../../electron/core/base/files/recipe-file.ts';
import { nominalDetector } from '../../electron/core/correct/opening/nominal-detector.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { assemblyOf } from '../../electron/core/instrument/jungfrau-assembly.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { positionAt, positionOf } from '../../electron/core/instrument/placement/positions.ts';
import { openConflicts } from '../../electron/model/conflicts.ts';
import { fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { lambdaFolder } from '../support/lambda.ts';
import { scratch } from '../support/paths.ts';
import { recipeFrom } from '../support/series.ts';

const prepare = (file: string, settings = {}, series = {}) =>
  new Preparer().prepare(recipeFrom({ series: { files: [file], ...series }, ...settings }));
const flat = (shape, pixel: number, orientation = 3) => ({
  detector: { shape, pixelSize: [pixel, pixel], orientation },
  pose: { distance: 0.05, poni1: 4e-4, poni2: 3e-4, rot1: 0.1, rot2: -0.2, rot3: 0.3 },
  beam: { wavelength: 5e-11 },
  source: 'made.poni',
});
const placementOfFlat = (geometry) =>
  placementOf(recipeFrom({ series: { files: ['a'] }, geometry }).geometry, geometry.detector.shape);
const closeTo = (vector) => vector.map((part) => expect.closeTo(part, 12));
const saidOf = ({ notices }) => notices.filter(({ code }) => code === 'not-flat').map(({ severity }) => severity);

describe('a Lambda', () => {
  const { folder, fileOf } = lambdaFolder();

  it('has its modules where its files put them', async () => {
    const { shape, panels } = nominalDetector(await prepare(folder));
    expect(shape).toEqual([18, 10]);
    expect(panels.map(({ name, top, frame }) => [name, top, ...frame.origin.map((part) => part / 55e-6)])).toEqual([
      ['m1', 0, ...closeTo([0, 2, 0])],
      ['m2', 6, ...closeTo([8, 0, 0])],
      ['m3', 12, ...closeTo([17, 0, 0])],
    ]);
    expect(nominalDetector(await prepare(fileOf(0)))).toBeUndefined();
    expect(nominalDetector(await prepare(lambdaFolder({ place: [0, 0] }).folder))).toBeUndefined();
  });

  it.for([1, 2, 3, 4])('takes a PONI of its assembled image in orientation %i', async (orientation) => {
    const geometry = flat([23, 12], 55e-6, orientation);
    const prepared = await prepare(folder, { geometry });
    const [ours, image] = [placementOf(prepared.recipe.geometry, [18, 10]), placementOfFlat(geometry)];
    expect(saidOf(prepared)).toEqual(['note']);
    expect(positionAt(ours, 1, 2)).toEqual(closeTo(positionAt(image, 1, 4)));
    expect(positionAt(ours, 6, 0)).toEqual(closeTo(positionAt(image, 8, 0)));
    expect(positionAt(ours, 17, 9)).toEqual(closeTo(positionAt(image, 22, 9)));
  });

  it('exports its panels from a run that was given such a PONI', () => {
    const poni = textFile('image.poni', poniG({ config: { pixel1: 55e-6, pixel2: 55e-6, max_shape: [23, 12] } }));
    const out = scratch();
    fiducialJson([
      'integrate',
      folder,
      '--poni',
      poni,
      '--device',
      'cpu',
      '--out',
      join(out, 'p.h5'),
      '--save',
      'lambda',
    ]);
    const { files } = fiducialJson(['export', 'lambda', '--format', 'dials', '--out', join(out, 'dials')]);
    const { panels } = JSON.parse(readFileSync(files.geometry, 'utf8')).detector[0];
    expect(panels.map(({ image_size: size }) => size)).toEqual(Array(3).fill([10, 6]));
  });

  it('is in conflict with any other flat geometry', async () => {
    for (const shape of [null, [18, 10]]) {
      expect(saidOf(await prepare(folder, { geometry: flat(shape, 55e-6) }))).toEqual(['conflict']);
    }
    const wrong = prepare(folder, { geometry: flat([6, 10], 55e-6) });
    await expect(wrong).rejects.toThrow(/of 6 × 10 pixels, but the frames are 18 × 10/);
  });
});

describe('a raw JUNGFRAU', () => {
  const raw = [1024, 1024];
  const words = imageFile('uint16', [1, ...raw], () => 1400, undefined, true);
  const planes = (values) => imageFile('float32', [3, ...raw], (i) => values[i >> 20], undefined, true);
  const maps = { enabled: true, pedestals: [planes([1000, 14000, 15000])], gains: [planes([40, -1.4, -0.1])] };
  const jungfrau = { ...maps, assembly: { grid: [1, 2], gap: [0, 5] } };

  it('is known by its name or its pedestals, and not by its shape', async () => {
    expect(nominalDetector(await prepare(words))).toBeUndefined();
    const { panels } = nominalDetector(await prepare(words, {}, { detector: 'JUNGFRAU 1M raw' }));
    expect(panels.map(({ top, frame }) => [top, frame.origin[0] / 75e-6])).toEqual([
      closeTo([0, 0]),
      closeTo([512, 550]),
    ]);
    const doubles = (sizes) => [...sizes.keys()].filter((line) => sizes[line] === 150e-6);
    expect(doubles(panels[1].pixels.heights)).toEqual([255, 256]);
    expect(doubles(panels[1].pixels.widths)).toEqual([255, 256, 511, 512, 767, 768]);
  });

  it('keeps its layout through a corrected file, unless that is assembled', async () => {
    const out = join(scratch(), 'out.h5');
    const flags = ['--pedestals', ...maps.pedestals, '--gains', ...maps.gains, '--device', 'cpu', '--out', out];
    fiducialJson(['correct', words, ...flags]);
    expect(nominalDetector(await prepare(out))).toEqual(nominalDetector(await prepare(words, { jungfrau: maps })));
    fiducialJson(['correct', words, ...flags, '--assemble']);
    expect(nominalDetector(await prepare(out))).toBeUndefined();
  });

  it('exports its modules from a run of corrected frames that was given a PONI of the assembled image', () => {
    const [folder, cpu] = [scratch(), ['--device', 'cpu', '--out']];
    const corrected = join(folder, 'corrected.h5');
    fiducialJson(['correct', words, '--pedestals', ...maps.pedestals, '--gains', ...maps.gains, ...cpu, corrected]);
    const poni = textFile('image.poni', poniG({ config: { pixel1: 75e-6, pixel2: 75e-6, max_shape: [1064, 1030] } }));
    fiducialJson(['integrate', corrected, '--poni', poni, ...cpu, join(folder, 'p.h5'), '--save', 'words']);
    const { files } = fiducialJson(['export', 'words', '--format', 'crystfel', '--out', join(folder, 'geom')]);
    expect(readFileSync(files.geometry, 'utf8')).toMatch(/max_ss = 1023$/m);
  });

  it('takes a PONI of its assembled image, and puts each pixel where assembling does', async () => {
    const geometry = flat([514, 2065], 75e-6, 1);
    const { recipe } = await prepare(words, { jungfrau, geometry });
    const [ours, image] = [placementOf(recipe.geometry, raw), placementOfFlat(geometry)];
    const { source, shape } = assemblyOf({ ...recipe.jungfrau, doublePixels: 'share' }, raw);
    for (const [row, column] of [
      [0, 0],
      [255, 256],
      [300, 767],
      [600, 900],
      [1023, 1023],
    ]) {
      const cells = [source.indexOf(row * 1024 + column), source.lastIndexOf(row * 1024 + column)];
      const middle = (along) => (along(cells[0]) + along(cells[1]) + 1) / 2;
      const point = { row: middle((cell) => Math.floor(cell / shape[1])), column: middle((cell) => cell % shape[1]) };
      expect(positionAt(ours, row, column)).toEqual(closeTo(positionOf(image, point)));
    }
  });

  it('is in conflict with a flat geometry of its array, which a recipe of version 1 allows', async () => {
    const settings = { series: { files: [words] }, jungfrau: maps, geometry: flat(raw, 75e-6) };
    for (const [version, open] of [
      [2, ['not-flat']],
      [1, []],
    ]) {
      const { recipe } = workFromJson({ version, ...settings }, 'the test');
      const { notices } = await new Preparer().prepare(recipe);
      expect(openConflicts(notices, recipe.allowed).map(({ code }) => code)).toEqual(open);
    }
  });
});
