import { describe, expect, it } from 'vitest';
import { packedRamp } from '../../electron/contract/colour-maps.ts';
import { namedLayers } from '../../electron/contract/pixel.ts';
import { recipeSchema } from '../../electron/contract/recipe.ts';
import { Preparer } from '../../electron/core/recipe/preparer.ts';
import { FrameEvaluator } from '../../electron/core/view/frame-evaluator.ts';
import { followPixel } from '../../electron/core/view/inspect-pixel.ts';
import { measureProfile, measureRegion } from '../../electron/core/view/measure.ts';
import { renderPicture } from '../../electron/core/view/picture.ts';
import { sceneOfFrame, sceneOfMap } from '../../electron/core/view/scene.ts';
import { reusingLastPicture } from '../../renderer/viewer/panning.ts';
import { aboutSubject } from '../../renderer/viewer/subject-calls.ts';
import { imageFile } from '../support/fixtures.ts';

const evaluator = new FrameEvaluator(new Preparer());
const recipeOf = (file, settings = {}) => recipeSchema.parse({ version: 1, series: { files: [file] }, ...settings });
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

  it('is the same when a pan puts it together from strips', async () => {
    const scene = sceneOfFrame(await evaluate(recipeOf(imageFile('uint16', [90, 70], (i) => (i * 37) % 101))), 'raw');
    const asked = [];
    const pan = reusingLastPicture(async (request) => (asked.push(request.only), renderPicture(scene, request)));
    for (const zoom of [0.37, 2.3]) {
      for (const [y, x, height, width] of [
        [3, 2, 15, 12],
        [7, 0, 15, 13],
        [1, 6, 24, 9],
      ]) {
        const request = { ...look, viewport: { top: y / zoom, left: x / zoom, zoom, height, width } };
        expect((await pan(request)).pixels).toEqual(renderPicture(scene, request).pixels);
      }
    }
    expect(asked.map((only) => only?.length)).toEqual([undefined, 2, 3, undefined, 2, 3]);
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
