// Masks that differ between frames, frames that were never written, and modules along an axis.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { correctionOf } from '../../electron/core/correct/request.ts';
import { isChecked, missingFramesOf, openSeries, selectFrames } from '../../electron/core/frames/series/series.ts';
import { FrameEvaluator } from '../../electron/core/view/frame-evaluator.ts';
import { sceneOfFrame, valueAt } from '../../electron/core/view/scene.ts';
import { crystfelText } from '../support/geometry-files.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { classify, inputs, recipeFrom } from '../support/series.ts';
import { conflictOver, job, seriesFile, stored } from '../support/simulated.ts';

const folder = scratch();
python('oracle/frame_masks.py', folder);
const at = (name: string) => join(folder, name);

/** The pixels without a value in each frame that has data. */
async function invalidIn(input: string, settings = {}) {
  const prepared = await classify(input, settings);
  const { plan, indices } = selectFrames(prepared.series, null);
  const pixels = plan.rows * plan.columns;
  const value = new Float32Array(indices.length * pixels);
  await runNative(native.correct, { ...correctionOf(prepared, [{ id: 'cpu' }], indices), plan, outputs: { value } });
  const invalid = indices.map(() => []);
  value.forEach((each, i) => Number.isNaN(each) && invalid[Math.floor(i / pixels)].push(i % pixels));
  return invalid;
}
const each = (...pixels: number[]) => pixels.map((pixel) => [pixel]);

describe('each frame has its own mask', () => {
  it.for([
    ['packed.h5', each(0, 1, 2, 3, 4)],
    ['scan_master.h5', each(0, 1, 4, 5)],
    ['virtual.h5', each(0, 2, 3, 5)],
    ['thresholds.h5::channel=all', [0, 1, 0, 1, 0, 1].map((pixel) => [pixel, 50])],
    ['each.h5::channel=all', each(0, 1, 2, 3, 4, 5)],
    ['each.h5::channel=1', each(1, 3, 5)],
    ['moments.h5::channel=all', each(0, 0, 1, 1, 2, 2)],
    ['moments.h5::channel=1', each(0, 1, 2)],
    ['channels.h5::channel=all', each(0, 1, 0, 1, 0, 1)],
    ['channels.h5::channel=1', each(1, 1, 1)],
    ['files', [0, 1, 2].map((pixel) => [pixel, 50])],
    ['long', each(...Array(66).keys())],
    ['modules.h5::channel=panels', Array(3).fill([0, 601, 1202, 1803])],
    ['modules_each.h5::channel=panels', [0, 4, 8].map((first) => [0, 601, 1202, 1803].map((pixel) => first + pixel))],
  ])('in %s', async ([name, expected]) => expect(await invalidIn(at(name))).toEqual(expected));

  it('and what all frames share counts as masked', async () => {
    for (const name of ['thresholds.h5::channel=all', 'files'])
      expect((await classify(at(name))).statistics).toMatchObject({ masked: 1, error: 1 });
    for (const name of ['alike.h5::channel=all', 'same']) {
      const { statistics, series } = await classify(at(name));
      expect([statistics.masked, statistics.error, series.marking]).toEqual([1, 0, undefined]);
    }
  });

  it('in a range of frames, a mean, a pattern and a dark', async () => {
    const frames = at('packed.h5');
    expect(job('c.h5', 'correct', frames, '--frames', '2:4').frames.map(({ sum }) => sum)).toEqual([5990, 5990]);
    expect(new Set(await stored(job('r.h5', 'reduce', frames).out, 'mean'))).toEqual(new Set([10]));
    const poni = textFile('g.poni', poniG({ Poni1: 0, Poni2: 0 }));
    const { out } = job('p.h5', 'integrate', frames, '--poni', poni, '--bins', '10', '--no-solid-angle');
    expect([...(await stored(out, 'intensity'))]).toEqual(Array(50).fill(expect.closeTo(10, 4)));
    const flood = imageFile('uint16', [20, 30], () => 15);
    expect(new Set(await stored(job('d.h5', 'correct', flood, '--dark', frames).out, 'data'))).toEqual(new Set([5]));
  });

  it('in the viewer', async () => {
    const recipe = recipeFrom({ series: { files: [at('packed.h5')] } });
    const frame = await new FrameEvaluator(new Preparer()).evaluate({ recipe, frame: 3, device: 'cpu' });
    const { image } = sceneOfFrame(frame, 'raw');
    expect([2, 3, 4].map((pixel) => valueAt(image, pixel))).toEqual([10, NaN, 10]);
    expect(image.dtype).toBe('int32');
  });

  const diagonal = (shape: number[]) => {
    const pixels = shape[1] * shape[2];
    const data = new Uint8Array(shape[0] * pixels).map((_, i) => Number(i % pixels === Math.floor(i / pixels)));
    return [{ path: '/entry/instrument/detector/pixel_mask', dtype: 'uint8', shape, data }];
  };

  it('in raw JUNGFRAU words', async () => {
    const shape = [2, 512, 1024];
    const planes = (values) => [imageFile('float32', [3, 512, 1024], (i) => values[i >> 19], undefined, true)];
    const words = seriesFile('uint16', shape, () => 1400, { more: diagonal(shape) });
    const settings = { enabled: true, pedestals: planes([1000, 14000, 0]), gains: planes([40, -1.4, -0.1]) };
    const { jungfrau } = recipeFrom({ series: { files: [words] }, jungfrau: { ...settings, doublePixels: 'keep' } });
    expect(await invalidIn(words, { jungfrau })).toEqual(each(0, 1));
  });

  it('beside an underload, a dummy and the markers of a narrower detector', async () => {
    const stated = Object.entries({ underload_value: 3, bit_depth_image: 16 }).map(([name, value]) => ({
      ...{ path: `/entry/instrument/detector/${name}`, dtype: 'int32', shape: [], data: Int32Array.of(value) },
    }));
    const more = [...diagonal([2, 2, 4]), ...stated];
    const file = seriesFile('uint32', [2, 2, 4], (pixel) => [9, 9, 2, 7, 65534][pixel] ?? 9, { name: 'EIGER', more });
    expect(await invalidIn(file, { dummy: { enabled: true, value: 7, delta: 0 } })).toEqual([
      [0, 2, 3, 4],
      [1, 2, 3, 4],
    ]);
  });

  it('or the job stops, if the masks are not as many as the frames', () => {
    expect(() => job('c.h5', 'correct', at('miscounted.h5'))).toThrow(conflictOver('own-mask-unused'));
  });
});

describe('frames that have their room in the file', () => {
  const from = (first: number, end: number) => Array.from({ length: end - first }, (_, i) => first + i);
  const missingIn = (name: string) => missingFramesOf(openSeries(inputs(at(name))));

  it.for([
    ['stopped.h5', from(6, 10)],
    ['swapped.h5', from(6, 10)],
    ['filled.h5', [0, 1, ...from(6, 10)]],
    ['skipped.h5', [2, 3]],
    ['faint.h5', from(6, 10)],
    ['chunked.h5', from(6, 12)],
    ['many.h5', from(2500, 3000)],
  ])('are missing in %s where they were never written', ([name, missing]) => expect(missingIn(name)).toEqual(missing));

  it.for(['shutter.h5', 'sparse.h5', 'hits.h5', 'zeros.h5', 'stopped.h5::empty=data'])(
    'are data in %s, though some are empty',
    (name) => expect(missingIn(name)).toEqual([]),
  );

  it('do not lower the mean, and are not looked at when a long series is opened', async () => {
    expect(new Set(await stored(job('r.h5', 'reduce', at('stopped.h5')).out, 'mean'))).toEqual(new Set([100]));
    expect(isChecked(openSeries(inputs(at('many.h5')), 'series', { lazily: true }))).toBe(false);
  });
});

describe('modules along an axis', () => {
  const alongAxis = (dims: string, axis: number) =>
    crystfelText
      .replace('dim0 = %\ndim1 = ss\ndim2 = fs', dims)
      .replace(/^bad_strip.*\n/gm, '')
      .replace(
        /^(\w+)\/min_ss = (\d+)\n\w+\/max_ss = \d+$/gm,
        (_, name, top) => `${name}/min_ss = 0\n${name}/max_ss = 19\n${name}/dim${axis} = ${top / 20}`,
      );

  it('are one frame for a geometry that describes them so, and so are those of a dark', async () => {
    const geometry = textFile('a.geom', alongAxis('dim0 = %\ndim2 = ss\ndim3 = fs', 1));
    const { out } = job('c.h5', 'correct', at('modules.h5'), '--geometry', geometry, '--dark', at('modules_dark.h5'));
    const values = await stored(out, 'data');
    const inFrame = (frame: number) => new Set(values.subarray(2400 * frame, 2400 * (frame + 1)));
    expect([0, 1, 2].map(inFrame)).toEqual([0, 100, 200].map((level) => new Set([level, NaN])));
  });

  it('give the pattern of the same modules in one image', async () => {
    const patternOf = (frames: string, text: string) =>
      stored(job('p.h5', 'integrate', frames, '--geometry', textFile('a.geom', text), '--bins', '40').out, 'intensity');
    const image = imageFile('uint16', [80, 30], (pixel) => 10 + Math.floor(pixel / 600));
    expect(await patternOf(at('modules_dark.h5'), alongAxis('dim1 = ss\ndim2 = fs', 0))).toEqual(
      await patternOf(image, crystfelText.replace(/^bad_strip.*\n/gm, '')),
    );
  });
});
