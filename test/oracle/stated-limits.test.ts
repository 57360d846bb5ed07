// What a file states or shows about its invalid pixels, its pixel size and its frames.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { summarise } from '../../electron/core/correct/opening/opener.ts';
import { missingFramesOf, openSeries } from '../../electron/core/frames/series/series.ts';
import { parsePoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { poniG } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { seededRandom } from '../support/powder.ts';
import { python } from '../support/python.ts';
import { classify, firstPixels, inputs } from '../support/series.ts';
import { seriesFile } from '../support/simulated.ts';

const folder = scratch();
python('oracle/stated_limits.py', folder);
const at = (name: string) => join(folder, name);
const open = (name: string) => openSeries(inputs(at(name)));
const statisticsOf = async (...args) => (await classify(...args)).statistics;
const named = (Detector: string, config = {}) => ({
  geometry: parsePoni(poniG({ Detector, Detector_config: JSON.stringify({ orientation: 3, ...config }) }), 'g.poni')
    .whole,
});

describe('markers', () => {
  it.for([
    ['narrow.h5', { error: 1, saturated: 1, max: 10 }],
    ['wider.h5', { error: 1, saturated: 1, max: 10 }],
    ['copy.h5', { error: 1, saturated: 1, max: 10 }],
    ['camera.h5', { error: 0, saturated: 1, max: 65534 }],
    ['sum.h5', { error: 0, saturated: 0, max: 70000 }],
    ['readouts.h5', { error: 0, saturated: 0, max: 65535 }],
    ['underload.h5', { error: 2, min: 3 }],
    ['full.cbf', { error: 1, saturated: 1, min: 10, max: 65534 }],
    ['thresholds.h5', { masked: 1 }],
    ['plate.mar2300', { saturated: 2, max: 250_000 }],
  ])('of %s follow from its detector and its header', async ([name, expected]) => {
    expect(await statisticsOf(at(name))).toMatchObject(expected);
  });

  const strip = [195, 1475];
  const inGap = (across: number) => across % 494 >= 487;
  const pilatus = (gap, bad, counts) => (pixel) => (inGap(pixel % 1475) ? gap : pixel % 50 === 7 ? bad : counts);

  it.for([
    ['a sum', 'int32', pilatus(-30, -60, 1400), 1400],
    ['a mean', 'float32', pilatus(-1, -2, 0.5), 0.5],
    ['a frame without counts', 'int32', pilatus(-1, -2, 0), 0],
    ['a mean of unsigned frames', 'float32', pilatus(2 ** 32 - 1, 2 ** 32 - 2, 3), 3],
    ['a mean of 16-bit frames', 'float32', pilatus(65535, 65534, 3), 3],
    ['a sum of 16-bit frames', 'uint32', pilatus(30 * 65535, 30 * 65534, 70_000), 70_000],
    ['a rounded sum of 16-bit frames', 'float32', pilatus(999 * 65535, 999 * 65534, 70_000), 70_000],
    ['a sum of 32-bit frames', 'float64', pilatus(30 * (2 ** 32 - 1), 30 * (2 ** 32 - 2), 1400), 1400],
    ['a sum that wrapped round', 'uint32', pilatus(2 ** 32 - 30, 2 ** 32 - 60, 1400), 1400],
  ])('are known in %s of a counter that has many bad pixels', async ([, dtype, valueAt, counts]) => {
    expect(await statisticsOf(seriesFile(dtype, strip, valueAt))).toMatchObject({ min: counts, max: counts });
  });

  it.for([
    [0.3, undefined],
    [0.5, undefined],
    [1.4, 'PILATUS, with a background taken off'],
    [40, 'PILATUS, with a background taken off'],
  ])('are not seen in the tail of noise of σ = %s', async ([sigma, name]) => {
    const { normal } = seededRandom(1);
    const file = seriesFile('int32', [100, 100], () => Math.round(sigma * normal()), { name });
    const { error, sum } = await statisticsOf(file);
    expect(error).toBe(0);
    expect(Math.abs(Number(sum))).toBeLessThan(4 * sigma * 100);
  });

  it('are no tail if they are scattered, but as common as each other', async () => {
    const values = [-1, -2, -(2 ** 31), 0];
    const file = seriesFile('int32', [100, 100], (pixel) => values[pixel % 53] ?? 60);
    expect((await statisticsOf(file)).min).toBe(0);
  });

  it('give way to the gaps of a detector that was turned, or that only the geometry names', async () => {
    const turned = seriesFile('int32', strip.toReversed(), (pixel) => (inGap(Math.floor(pixel / 195)) ? 0 : 7));
    expect(await statisticsOf(turned)).toMatchObject({ masked: 2 * 7 * 195, min: 7 });
    const filled = seriesFile('float32', strip, pilatus(1e6, 5, 5));
    expect(await statisticsOf(filled, named('Pilatus300kw'))).toMatchObject({ masked: 2 * 7 * 195, max: 5 });
    expect(await statisticsOf(filled, named('Pilatus300kw'), 'none')).toMatchObject({ masked: 0 });
    const binned = seriesFile('int32', [97, 737], (pixel) =>
      [0, 1].some((half) => inGap(2 * (pixel % 737) + half)) ? -4 : 5,
    );
    expect(await statisticsOf(binned, named('Pilatus300kw'))).toMatchObject({ masked: 2 * 4 * 97, min: 5 });
  });
});

describe('a TIFF header', () => {
  it("tells MarCCD's flat from its bias", () => {
    expect(['flat.mccd', 'bias.mccd'].map((name) => open(name).header.flatApplied.value)).toEqual([true, false]);
  });

  it('leaves the detector to the catalogue where areaDetector calls it unknown', async () => {
    expect(summarise(await classify(at('unknown.tif'))).detector).toBe('PILATUS 300K');
  });
});

describe('the pixel size', () => {
  it.for([
    ['full.cbf', 150, 100],
    ['lima.h5', 60, 28],
  ])('of %s is read for each axis', ([name, height, width]) => {
    const { pixelHeight, pixelWidth } = open(name).header;
    expect([pixelHeight.value, pixelWidth.value]).toEqual(
      [height, width].map((size) => expect.closeTo(size / 1e6, 12)),
    );
  });

  it.for([
    [512, 39.5e-6, 316e-6],
    [512, 316e-6, 316e-6],
    [1024, 316e-6, 158e-6],
    [500, 39.5e-6, 39.5e-6],
  ])('of %s² pixels under a PONI that names its detector and gives %s m is %s m', async ([side, size, expected]) => {
    const frames = seriesFile('uint8', [side, side], () => 1);
    const { recipe, notices } = await classify(frames, named('RayonixSx165', { pixel1: size, pixel2: size }));
    expect(recipe.geometry.detector.pixelSize).toEqual([expect.closeTo(expected, 12), expect.closeTo(expected, 12)]);
    expect(notices.some(({ code }) => code === 'binning-assumed')).toBe(size !== expected);
  });
});

describe('the frames', () => {
  it('are never a table, and count once however they are linked', () => {
    expect(() => open('cell.h5')).toThrow(/holds no image dataset/);
    expect(() => open('scan.h5')).toThrow(/gone\.h5: this data file is missing/);
    expect([open('top.h5').frames, open('mesh.h5').frames]).toEqual([3, 100]);
  });

  it("have Lima's exposure, and are read from an EDF file that fabio converted", async () => {
    expect(open('lima.h5').header.exposure.value).toBe(0.5);
    expect((await statisticsOf(at('converted.edf'))).sum).toBe(1430n);
  });

  it("lack only a folder's last file if that is cut short", async () => {
    for (const bytes of [300, 0]) {
      truncateSync(at('growing/frame_2.tif'), bytes);
      const series = open('growing');
      expect([await firstPixels(series), missingFramesOf(series)]).toEqual([[0, 1], [2]]);
      expect(series.notices.map(sentenceOf).join()).toMatch(/Frame 2 has no data.*frame_2\.tif/);
    }
    truncateSync(at('growing/frame_1.tif'), 300);
    expect(() => open('growing')).toThrow(/frame_1\.tif/);
  });
});
