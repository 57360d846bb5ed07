import { randomLcg, randomPoisson } from 'd3-random';
import fc from 'fast-check';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { countLayers, layersAt } from '../../electron/core/correct/masks/layers.ts';
import { composeMask } from '../../electron/core/correct/painting/compose.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { holds } from '../../renderer/mask/shape-editing.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { recipeFrom } from '../support/series.ts';
import { python } from '../support/python.ts';

const preparer = new Preparer();
const recipeOf = (file, mask, settings = {}) => ({ version: 2, series: { files: [file] }, mask, ...settings });
const prepare = (...parts) => preparer.prepare(recipeFrom(recipeOf(...parts)));
const setIn = (mask) => [...mask.keys()].filter((at) => mask[at]);
const masked = async (...parts) => setIn((await prepare(...parts)).maps.mask);
const poniIn = (poni) => readPoni(poni).geometry;
const box = (top, left, height, width) => ({ kind: 'rectangle', top, left, height, width });
const centreOf = (at, columns) => ({ row: Math.floor(at / columns) + 0.5, column: (at % columns) + 0.5 });

it('lines, sectors and strokes mask the pixels whose centres they hold', () => {
  // Irrational offsets keep centres off the outlines, where the two methods may round differently.
  const number = (least, most) => fc.integer({ min: least * 7, max: most * 7 }).map((n) => n / 7 + Math.PI / 1000);
  const point = fc.record({ row: number(-5, 25), column: number(-5, 32).map((at) => at + Math.E / 1000) });
  const kind = fc.constant;
  const shapes = fc.oneof(
    fc.record({ kind: kind('line'), from: point, to: point, width: number(0, 9) }),
    fc.record({ kind: kind('stroke'), points: fc.array(point, { minLength: 1, maxLength: 5 }), width: number(0, 9) }),
    fc.record({
      ...{ kind: kind('sector'), centre: point, inner: fc.oneof(kind(0), number(0, 8)), outer: number(9, 30) },
      start: fc.oneof(fc.constantFrom(0, 90, -180), number(-359, 359)),
      sweep: fc.oneof(fc.constantFrom(90, 180, 360), number(0, 359)),
    }),
  );
  fc.assert(
    fc.property(shapes, (shape) => {
      const mask = [...composeMask([19, 27], [{ layer: 'drawn', shapes: [shape] }])].map(Boolean);
      expect(mask).toEqual(mask.map((_, at) => holds(shape, centreOf(at, 27))));
    }),
    { seed: 6, numRuns: 400 },
  );
});

describe('shapes and operations', () => {
  const row = imageFile('uint16', [1, 10], () => 1);

  it('apply in order, and unmasking frees the layers beneath', async () => {
    const file = imageFile('uint8', [1, 10], (at) => (at >= 7 ? 1 : 0));
    const shapes = [box(0, 0, 1, 4), { ...box(0, 1, 1, 7), unmask: true }, box(0, 3, 1, 2)];
    expect(await masked(row, { file, shapes })).toEqual([0, 3, 4, 8, 9]);
    expect(await masked(row, { file, shapes: [...shapes, { kind: 'invert', scope: 'all' }] })).toEqual([1, 2, 5, 6, 7]);
    expect(await masked(row, { file, shapes: [box(0, 2, 1, 6), { kind: 'invert' }] })).toEqual([0, 1, 7, 8, 9]);
    expect(await masked(row, { file, shapes: [box(0, 2, 1, 1), { kind: 'grow', pixels: 1 }] })).toEqual([
      1, 2, 3, 7, 8, 9,
    ]);
  });

  it("never free the detector's gaps, nor count them", async () => {
    const pilatus = imageFile('int32', [407, 487], (at) => (at >= 195 * 487 && at < 212 * 487 ? -1 : 5));
    const freed = [
      { ...box(0, 0, 407, 487), unmask: true },
      { kind: 'shrink', pixels: 3, scope: 'all' },
    ];
    const { mask } = (await prepare(pilatus, { shapes: [...freed, box(190, 0, 30, 10)] })).maps;
    expect(countLayers(mask).filter(({ pixels }) => pixels > 0)).toEqual([
      { layer: 'gaps', pixels: 17 * 487 },
      { layer: 'drawn', pixels: 130 },
    ]);
    const edges = await prepare(pilatus, { rules: [{ kind: 'moduleEdges', width: 2 }, { kind: 'chipEdges' }] });
    const counts = countLayers(edges.maps.mask).slice(-2);
    // Each module has 8 × 2 chips, with joints three pixels wide.
    expect(counts.map(({ pixels }) => pixels)).toEqual([2 * (195 * 487 - 191 * 483), 2 * (21 * 195 + 3 * (487 - 21))]);
  });

  it.for([1, 4])('grow and shrink by %i as SciPy does', async (pixels) => {
    const blobs = (at) => Math.sin((at % 53) / 4) + Math.cos(Math.floor(at / 53) / 5) > 0.2 || at % 211 === 0;
    const file = imageFile('uint8', [41, 53], (at) => Number(blobs(at)));
    const theirs = python('oracle/masks.py', 'morphology', file, String(pixels));
    for (const kind of ['grow', 'shrink']) {
      expect(theirs[kind].length).toBeGreaterThan(50);
      expect(await masked(file, { file, shapes: [{ kind, pixels, scope: 'all' }] })).toEqual(theirs[kind]);
    }
  });
});

it('reads a mask file with either polarity and any flip, and defects by their low 16 bits', async () => {
  const file = imageFile('uint32', [2, 3], [0, 0, 2 ** 31, 4, 0, 0]);
  expect(await masked(file, { file })).toEqual([2, 3]);
  expect(await masked(file, { file, reading: { bad: 'zero' } })).toEqual([0, 1, 4, 5]);
  expect(await masked(file, { defects: file })).toEqual([3]);
  const one = imageFile('uint8', [2, 3], [1, 0, 0, 0, 0, 0]);
  expect(await masked(file, { file: one, reading: { flipRows: true } })).toEqual([3]);
  expect(await masked(file, { file: one, reading: { flipColumns: true } })).toEqual([2]);
  expect(await masked(file, { file: one, reading: { flipRows: true, flipColumns: true } })).toEqual([5]);
});

describe('rules', () => {
  it('judge one frame by raw or corrected values, each as a layer of its own', async () => {
    const series = imageFile('uint32', [2, 1, 4], [1, 50, 2 ** 24 + 1, 2 ** 24, 90, 5, 5, 5]);
    const flat = { enabled: true, file: imageFile('float32', [1, 4], [1, 0.01, 1, 1]) };
    const threshold = (rule) => ({ rules: [{ kind: 'threshold', ...rule }] });
    expect(await masked(series, threshold({ below: 2, above: 2 ** 24 }))).toEqual([0, 2]);
    expect(await masked(series, threshold({ above: 89, frame: 1, grow: 1 }))).toEqual([0, 1]);
    expect(await masked(series, threshold({ above: 99, frame: 1, of: 'corrected' }), { flat })).toEqual([1]);
    expect(await masked(series, threshold({ above: 99, frame: 1, of: 'corrected' }))).toEqual([]);
    const rules = [{ below: 2 }, { below: 60, enabled: false }, { below: 60, frame: 7 }];
    const { maps, notices } = await prepare(series, { rules: rules.map((rule) => ({ kind: 'threshold', ...rule })) });
    expect([layersAt(maps.mask, 0), layersAt(maps.mask, 1)]).toEqual([[0, 2], [2]]);
    expect(notices.map(sentenceOf)).toEqual([expect.stringContaining('names frame 7, which this series lacks')]);
  });

  it('mask the ranges of 2θ, q and d that pyFAI gives, and follow the geometry', async () => {
    const image = imageFile('uint8', shapeG, () => 1);
    const ranges = [
      ['2th_deg', 8, 9],
      ['q_A^-1', 3, 3.2],
      ['d_A', 1.1, 1.2],
    ];
    for (const values of [{}, { Rot1: 0.1, Rot2: -0.05, Wavelength: 6e-11, config: { orientation: 2 } }]) {
      const poni = textFile('g.poni', poniG(values));
      const theirs = python('oracle/masks.py', 'ranges', poni, JSON.stringify(shapeG), JSON.stringify(ranges));
      for (const [index, [unit, from, to]] of ranges.entries()) {
        const ours = await masked(image, { rules: [{ kind: 'range', unit, from, to }] }, { geometry: poniIn(poni) });
        expect(ours.filter((at) => !theirs[index].near.includes(at))).toEqual(theirs[index].inside);
        expect(ours.length).toBeGreaterThan(1000);
      }
    }
  });

  it.for([
    ['bright', 100],
    ['sparse', 0.05],
  ])('find spots on the sharp rings of a %s frame, and little else', async ([, level]) => {
    const poisson = randomPoisson.source(randomLcg(0.3));
    const spots = [150 * 512 + 360, 20 * 512 + 40, 235 * 512 + 300];
    const image = imageFile('uint32', shapeG, (at) => {
      const { row, column } = centreOf(at, 512);
      const radius = Math.hypot(row - 150, column - 300);
      const mean = [60.471, 85.99].reduce((sum, ring) => sum + 50 * Math.exp(-((radius - ring) ** 2) / 2), 1) * level;
      return poisson(mean)() + (spots.includes(at) ? 2 * mean + 100 : 0);
    });
    const geometry = poniIn(textFile('g.poni', poniG()));
    const found = await masked(image, { rules: [{ kind: 'outliers' }] }, { geometry });
    expect(found).toEqual(expect.arrayContaining(spots));
    expect(found.length).toBeLessThan(spots.length + 10);
  });
});

describe('the command line', () => {
  const series = imageFile('uint16', [2, 4, 5], (at) => (at === 7 ? 900 : 10));
  const recipeFile = (mask) => textFile('recipe.json', JSON.stringify(recipeOf(series, mask)));
  function maskedBy(mask, ...flags) {
    const out = join(scratch(), 'out.h5');
    fiducialJson(['correct', '--recipe', recipeFile(mask), '--device', 'cpu', '--out', out, ...flags]);
    return python('oracle/masks.py', 'masked_in', out);
  }

  it("applies a recipe's rules and shapes to every frame, and takes --mask as it is", () => {
    const file = imageFile('uint8', [4, 5], (at) => (at === 0 ? 1 : 0));
    const mask = {
      ...{ file, reading: { flipRows: true } },
      rules: [{ kind: 'threshold', above: 100 }],
      shapes: [{ kind: 'line', from: { row: 0, column: 4.5 }, to: { row: 2, column: 4.5 }, width: 1 }],
    };
    expect(maskedBy(mask)).toEqual(Array(2).fill([4, 7, 9, 15]));
    expect(maskedBy(mask, '--mask', file)[0]).toEqual([0, 4, 7, 9]);
  });

  it('refits a geometry on which rules rest', () => {
    const { files, planted } = fiducialJson(['demo', '--out', scratch()]);
    const rules = [{ kind: 'range', from: 3, to: 5 }, { kind: 'outliers' }];
    const geometry = { ...poniIn(files.geometry), distance: 0.12 };
    const recipe = textFile('recipe.json', JSON.stringify(recipeOf(files.powder, { rules }, { geometry })));
    const flags = ['--calibrant', 'CeO2', '--device', 'cpu', '--out', join(scratch(), 'fitted.poni')];
    const fitted = fiducialJson(['calibrate', '--recipe', recipe, ...flags]).geometry;
    expect(fitted.distance).toBeCloseTo(planted.geometry.distance, 4);
  });

  it.for([
    [{ rules: [{ kind: 'range', from: 1, to: 2, name: 'Ice' }] }, /rule “Ice” needs a geometry/],
    [{ rules: [{ kind: 'chipEdges' }] }, /needs a detector whose chips the catalogue knows/],
    [{ shapes: [{ kind: 'grow', pixels: 0 }] }, /mask:shapes:0:pixels/],
  ])('refuses %j', ([mask, message]) => {
    const { status, stderr } = fiducial(['correct', '--recipe', recipeFile(mask), '--out', join(scratch(), 'out.h5')]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});
