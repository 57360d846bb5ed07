import { describe, expect, it } from 'vitest';
import { newRecipe } from '../../electron/contract/recipe.ts';
import { Preparer } from '../../electron/core/recipe/preparer.ts';
import { packColour, rampOf } from '../../electron/core/view/colours.ts';
import { FrameEvaluator } from '../../electron/core/view/frame-evaluator.ts';
import { inspectPixel } from '../../electron/core/view/inspect-pixel.ts';
import { renderPicture } from '../../electron/core/view/picture.ts';
import { imageFile } from '../support/fixtures.ts';

const evaluator = new FrameEvaluator(new Preparer());
const evaluate = (recipe) => evaluator.evaluate({ recipe, frame: 0, device: 'cpu' });
const [black, white] = [packColour(rampOf('grey')[0]), packColour(rampOf('grey')[255])];

async function render(recipe, viewport, settings = {}) {
  const request = { layer: 'raw', scale: 'linear', colourMap: 'grey', limits: null, ...settings };
  const { pixels, limits } = renderPicture(await evaluate(recipe), {
    ...request,
    viewport: { top: 0, left: 0, ...viewport },
  });
  return { colours: [...new Uint32Array(pixels.buffer)], limits };
}

describe('the picture', () => {
  it.for([
    ['uint32', 4294967295, 4294967294],
    ['int32', -1, -2],
  ])("has a colour scale that %s's markers do not touch", async ([dtype, ...markers]) => {
    const viewport = { zoom: 1, width: 4, height: 4 };
    const marked = await render(newRecipe([imageFile(dtype, [4, 4], (i) => markers[i] ?? 10)]), viewport);
    const clean = await render(newRecipe([imageFile(dtype, [4, 4], () => 10)]), viewport);
    expect(marked.limits).toEqual(clean.limits);
    expect(marked.colours.slice(2)).toEqual(clean.colours.slice(2));
    expect(marked.colours[0]).not.toBe(clean.colours[0]);
  });

  it('keeps a hot pixel visible when zoomed out, in its place, and is clear outside the image', async () => {
    const recipe = newRecipe([imageFile('uint16', [20, 30], (i) => (i === 3 * 30 + 27 ? 100 : 0))]);
    const { colours } = await render(recipe, { zoom: 0.1, width: 4, height: 2 }, { limits: [0, 100] });
    expect(colours).toEqual([black, black, white, 0, black, black, black, 0]);
  });

  it('shows exactly the pixels that are masked', async () => {
    const shapes = [{ kind: 'ellipse', top: 1, left: 2, height: 7, width: 9 }];
    const recipe = { ...newRecipe([imageFile('uint8', [10, 12], () => 0)]), mask: { file: null, shapes } };
    const { colours } = await render(recipe, { zoom: 1, width: 12, height: 10 }, { limits: [0, 1] });
    const { value } = await evaluate(recipe);
    expect(colours.map((colour) => colour !== black)).toEqual([...value].map(Number.isNaN));
    expect(colours).toContain(black);
    expect(value.some(Number.isNaN)).toBe(true);
  });
});

it('follows a dark that is replaced on disk', async () => {
  const dark = imageFile('uint16', [1, 1], [3]);
  const recipe = {
    ...newRecipe([imageFile('uint16', [1, 1], [10])]),
    dark: { enabled: true, file: dark, variance: null },
  };
  expect(inspectPixel(await evaluate(recipe), 0, 0)).toMatchObject({ raw: 10, dark: 3, value: 7, variance: 7 });
  imageFile('float32', [1, 1], [4], dark);
  expect(inspectPixel(await evaluate(recipe), 0, 0)).toMatchObject({ dark: 4, value: 6 });
});
