import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { FrameEvaluator } from '../../electron/core/view/frame-evaluator.ts';
import { followPixel } from '../../electron/core/view/inspect-pixel.ts';
import { measureProfile, measureRegion } from '../../electron/core/view/measure.ts';
import { renderPicture, renderTiles } from '../../electron/core/view/picture.ts';
import { sceneOfFrame, sceneOfMap } from '../../electron/core/view/scene.ts';
import { packedRamp } from '../../electron/model/display/colour-maps.ts';
import { namedLayers } from '../../electron/model/mask/pixel.ts';
import { aboutSubject } from '../../renderer/viewer/subject-calls.ts';
import { areaOf, missingTiles } from '../../renderer/viewer/tiles.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { recipeFrom } from '../support/series.ts';

const evaluator = new FrameEvaluator(new Preparer());
const recipeOf = (file, settings = {}) => recipeFrom({ series: { files: [file] }, ...settings });
const evaluate = (recipe) => evaluator.evaluate({ recipe, frame: 0, device: 'cpu' });
const grey = packedRamp('grey');
const [black, white] = [grey[0], grey[255]];
const look = {
  scale: 'linear',
  colourMap: 'grey',
  limits: null,
  reduction: 'largest',
  tints: [...namedLayers, 0].map((layer) => ({ layer, colour: '#ff0000', opacity: 0.5 })),
};

function draw(scene, viewport, settings = {}) {
  const picture = renderPicture(scene, { ...look, ...settings, viewport: { top: 0, left: 0, ...viewport } });
  return { ...picture, colours: [...new Uint32Array(picture.pixels.buffer)] };
}
const render = async (recipe, viewport, settings = {}) =>
  draw(sceneOfFrame(await evaluate(recipe), 'raw'), viewport, settings);

describe('the picture', () => {
  it.for([
    ['uint32', 4294967295, 4294967294],
    ['int32', -1, -2],
  ])("has a colour scale and a histogram that %s's markers do not touch", async ([dtype, ...markers]) => {
    const viewport = { zoom: 1, width: 4, height: 4 };
    const marked = await render(recipeOf(imageFile(dtype, [4, 4], (i) => markers[i] ?? 10)), viewport);
    const clean = await render(recipeOf(imageFile(dtype, [4, 4], () => 10)), viewport);
    expect([marked.limits, marked.histogram.edges]).toEqual([clean.limits, clean.histogram.edges]);
    expect(marked.histogram.counts.reduce((a, b) => a + b)).toBe(14);
    expect(marked.colours.slice(2)).toEqual(clean.colours.slice(2));
    expect(marked.colours[0]).not.toBe(clean.colours[0]);
  });

  it('takes its limits from the 0.5th and 99.95th percentiles, and bins every sample', async () => {
    // The values 0 to 39,999, shuffled, over two bands.
    const recipe = recipeOf(imageFile('uint16', [200, 200], (i) => (i * 7919) % 40_000));
    const { limits, histogram } = await render(recipe, { zoom: 1, width: 1, height: 1 });
    expect(limits).toEqual([200, 39_979]);
    const below = [...histogram.edges].map((edge) => Math.max(0, Math.min(40_000, Math.ceil(edge))));
    expect([...histogram.counts]).toEqual(below.slice(1).map((count, bin) => count - below[bin]));
  });

  it('gives the raw half limits of its own only where the corrected ones would leave it one colour', async () => {
    const frames = imageFile('uint16', [10, 10], (i) => 1000 + 10 * i);
    const split = async (level) => {
      const flat = { enabled: true, file: imageFile('float32', [10, 10], () => level) };
      const scene = sceneOfFrame(await evaluate(recipeOf(frames, { flat })), 'corrected');
      return draw(scene, { zoom: 1, width: 10, height: 10 }, { withRaw: true });
    };
    expect((await split(1.1)).rawLimits).toBeUndefined();
    const { raw, rawLimits, colours } = await split(4096);
    expect(rawLimits[0]).toBeCloseTo(1000);
    expect([...new Uint32Array(raw.pixels.buffer)]).toEqual(colours);
  });

  it.for([
    [{}, 'ADU'],
    [{ solidAngle: { enabled: true, absolute: true } }, 'ADU/sr'],
    [{ absoluteScale: { enabled: true, factor: 2, unit: '1/cm' } }, '1/cm'],
  ])('names the unit of corrected values: %j', async ([settings, unit]) => {
    const { geometry } = readPoni(textFile('g.poni', poniG()));
    const { report } = await evaluate(
      recipeOf(
        imageFile('uint16', [4, 4], () => 1),
        { geometry, ...settings },
      ),
    );
    expect(report.unit).toBe(unit);
  });

  it('gives single photons in a sparse frame room above them', async () => {
    const recipe = recipeOf(imageFile('uint16', [200, 200], (i) => (i === 39_000 ? 500 : i % 9 === 0 ? 1 : 0)));
    expect((await render(recipe, { zoom: 1, width: 1, height: 1 })).limits).toEqual([0, 30]);
  });

  it('keeps a hot pixel visible when zoomed out, or gives the mean, and is clear outside the image', async () => {
    const recipe = recipeOf(imageFile('uint16', [20, 30], (i) => (i === 3 * 30 + 27 ? 2000 : 0)));
    const viewport = { zoom: 0.1, width: 4, height: 2 };
    const largest = await render(recipe, viewport, { limits: [0, 100] });
    expect(largest.colours).toEqual([black, black, white, 0, black, black, black, 0]);
    const mean = await render(recipe, viewport, { limits: [0, 100], reduction: 'mean' });
    expect(mean.colours[2]).toBe(grey[51]);
  });

  it.for([
    ['linear', [0, 100], 20],
    ['sqrt', [0, 100], 4],
    ['log', [1, 1e5], 10],
  ])('puts a value where a %s axis has it', async ([scale, limits, value]) => {
    const recipe = recipeOf(imageFile('uint16', [1, 1], [value]));
    const [colour] = (await render(recipe, { zoom: 1, width: 1, height: 1 }, { scale, limits })).colours;
    expect(Math.abs((colour & 255) - 255 / 5)).toBeLessThanOrEqual(1);
  });

  it('keeps a negative outlier of a signed map visible, between limits about zero', () => {
    const values = Float32Array.from({ length: 100 }, (_, i) => (i === 7 ? -5 : 0.01));
    const scene = sceneOfMap({ rows: 10, columns: 10, values }, false, undefined);
    const { colours, limits } = draw(scene, { zoom: 0.1, width: 1, height: 1 }, { map: { signed: true } });
    expect([colours, limits]).toEqual([[black], [-5, 5]]);
  });

  it('shows exactly the pixels that are masked', async () => {
    const mask = {
      rules: [{ kind: 'moduleEdges' }],
      shapes: [
        { kind: 'ellipse', top: 1, left: 2, height: 7, width: 9 },
        { kind: 'stroke', points: [{ row: 1, column: 6 }], width: 5, unmask: true },
      ],
    };
    const recipe = recipeOf(
      imageFile('uint8', [10, 12], () => 0),
      { mask },
    );
    const { colours } = await render(recipe, { zoom: 1, width: 12, height: 10 }, { limits: [0, 1] });
    const { value } = await evaluate(recipe);
    expect(colours.map((colour) => colour !== black)).toEqual([...value].map(Number.isNaN));
    expect([colours[5] === black, colours[0] === black]).toEqual([true, false]);
  });

  it.for([0.37, 2.3])('is the same when a pan at zoom %f puts it together from tiles', async (zoom) => {
    const shape: [number, number] = [Math.round(700 / zoom), Math.round(600 / zoom)];
    const scene = sceneOfFrame(await evaluate(recipeOf(imageFile('uint8', shape, (i) => (i * 37) % 101))), 'raw');
    const at = (y, x, height, width) => ({ top: y / zoom, left: x / zoom, zoom, height, width });
    const [first, sight] = [at(0, 0, 300, 400), at(200, 130, 500, 470)];
    expect(missingTiles(at(10, 20, 280, 380), 0, shape, [first])).toEqual([]);
    const viewports = [first, ...missingTiles(sight, 0, shape, [first])];
    expect([viewports.length, missingTiles(sight, 0, shape, viewports)]).toEqual([9, []]);

    const screen = new Uint32Array(701 * 601);
    renderTiles(scene, { ...look, viewports }).tiles.forEach(({ pixels }, index) => {
      const { left, top, right } = areaOf(viewports[index]);
      const width = right - left;
      new Uint32Array(pixels.buffer).forEach((colour, i) => {
        screen[(top + Math.floor(i / width)) * 601 + left + (i % width)] = colour;
      });
    });
    const wrong = draw(scene, sight).colours.filter(
      (colour, i) => colour !== screen[(200 + Math.floor(i / 470)) * 601 + 130 + (i % 470)],
    );
    expect(wrong.length).toBe(0);
  });
});

it('measures profiles and regions from valid pixels alone', async () => {
  const file = imageFile('int32', [3, 4], [1, 2, 3, 4, 10, -1, 30, 40, 100, 200, 300, 400]);
  const { image } = sceneOfFrame(await evaluate(recipeOf(file)), 'raw');
  const along = (width) => [
    ...measureProfile(image, { row: 1.5, column: 0.5 }, { row: 1.5, column: 3.5 }, width).value,
  ];
  expect(along(1)).toEqual([10, NaN, 30, 40]);
  expect(along(3)).toEqual([37, 101, 111, 148]);
  expect(measureRegion(image, { row: 2, column: 3 }, { row: -5, column: 1 })).toMatchObject({ pixels: 4, valid: 3 });
  const row = measureRegion(image, { row: 0, column: 0 }, { row: 1, column: 4 });
  expect(row).toMatchObject({ sum: 10, mean: 2.5, median: 2.5, min: 1, max: 4, deviation: Math.sqrt(5 / 3) });
});

it('follows a dark that is replaced on disk, and leaves an evaluated frame as it was', async () => {
  const dark = imageFile('uint16', [1, 1], [3]);
  const recipe = recipeOf(imageFile('uint16', [1, 1], [10]), { dark: { enabled: true, file: dark } });
  const before = await evaluate(recipe);
  imageFile('float32', [1, 1], [4], dark);
  expect(followPixel(await evaluate(recipe), 0, 0)).toMatchObject({ steps: [{ by: 4, gives: 6 }], value: 6 });
  expect(followPixel(before, 0, 0)).toMatchObject({ raw: 10, steps: [{ by: 3, gives: 7 }], value: 7, variance: 7 });
});

it("lists a JUNGFRAU pixel's every step, which end at the kernel's result", async () => {
  const shape = [512, 1024];
  const planes = (values) => [imageFile('float32', [3, ...shape], (at) => values[Math.floor(at / 512 / 1024)])];
  const recipe = recipeOf(
    imageFile('uint16', shape, (at) => [0x0578, 0x7624, 0xfa34][at % 3]),
    {
      geometry: readPoni(textFile('g.poni', poniG())).geometry,
      jungfrau: { enabled: true, pedestals: planes([1000, 14000, 15000]), gains: planes([40, -1.4, -0.1]) },
      linearity: { enabled: true, coefficients: [1e-4] },
      beamPath: { enabled: true, objects: [{ kind: 'window', material: 'Si', mu: 1000, thickness: 1e-3 }] },
    },
  );
  const frame = await evaluate(recipe);
  [10, 100, 1000].forEach((keV, stage) => {
    const { steps, value, twoTheta } = followPixel(frame, 0, stage);
    const names = [`− bits of stage G${stage}`, '− pedestal', '÷ gain', '× linearity', '÷ transmission'];
    expect(steps.map(({ name }) => name)).toEqual(names);
    expect(steps[2].gives / keV).toBeCloseTo(1, 6);
    expect(steps[3].by).toBeCloseTo(1 + 1e-4 * keV, 6);
    expect(steps[4].by).toBeCloseTo(Math.exp(1 - 1 / Math.cos(twoTheta)), 4);
    expect(steps[4].gives / value).toBeCloseTo(1, 6);
  });
});

it.for(['uint32', 'float32'])('redoes %s frames after mask edits to the bits of a fresh start', async (dtype) => {
  // Five bands of 32,768 pixels, of which an edit touches some.
  const shape = [400, 400];
  const file = imageFile(dtype, shape, (i) => (i === 70_000 ? 4e9 : ((i * 37) % 1001) / 7));
  const flat = { enabled: true, file: imageFile('float32', shape, (i) => (i % 5003) / 2500) };
  const box = (top, height) => ({ kind: 'rectangle', top, left: 0, height, width: 400 });
  const summary = ({ value, variance, flags, report }) => [
    [value, variance, flags].map((plane) => createHash('md5').update(plane).digest('hex')),
    report,
  ];
  for (const [shapes, gain] of [
    [[], 1],
    [[box(170, 10)], 1],
    [[box(170, 10), box(0, 100)], 1],
    [[box(390, 10)], 2],
    [[], 2],
  ]) {
    const request = { recipe: recipeOf(file, { flat, noise: { gain }, mask: { shapes } }), frame: 0, device: 'cpu' };
    const fresh = await new FrameEvaluator(new Preparer()).borrow(request, summary);
    expect(await evaluator.borrow(request, summary)).toEqual(fresh);
  }
});

it('leaves borrowed planes alone while an edit is computed', async () => {
  const file = imageFile('uint16', [1, 1], [10]);
  const withGain = (gain) => ({ recipe: recipeOf(file, { noise: { gain } }), frame: 0, device: 'cpu' });
  const variances = await evaluator.borrow(withGain(1), async (first) => {
    const second = await evaluator.borrow(withGain(2), ({ variance }) => variance[0]);
    return [first.variance[0], second];
  });
  expect(variances).toEqual([10, 20]);
});

it('sends a long list of files only when the engine lacks it', async () => {
  const lengths = [];
  let known;
  const ask = aboutSubject(async ({ recipe, fileList }) => {
    lengths.push(recipe.series.files.length);
    if (!fileList.isLeftOut) known = fileList.key;
    return known === fileList.key ? 'answer' : null;
  });
  const recipe = { series: { files: Array(1000).fill('frame.tif') } };
  expect([await ask({ recipe }), await ask({ recipe: { ...recipe } })]).toEqual(['answer', 'answer']);
  expect(lengths).toEqual([1, 1000, 1]);
});
