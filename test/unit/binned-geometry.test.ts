// What a PONI with a larger max_shape means for binned frames.
import { expect, it } from 'vitest';
import { settleGeometryParts } from '../../electron/core/correct/settle-conventions.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { counted, geometryG, powderMeans } from '../support/powder.ts';
import { recipeFrom } from '../support/series.ts';
import { conflictOver, job, seriesFile } from '../support/simulated.ts';

const blank = (shape: number[], pixel?: number) => {
  const paths = pixel
    ? ['x', 'y'].map((axis) => `/entry/instrument/detector/detector_information/pixel_size/${axis}size`)
    : [];
  const more = paths.map((path) => ({ path, dtype: 'float64', shape: [], data: Float64Array.of(pixel * 1e-6) }));
  return seriesFile('uint8', shape, () => 1, { more });
};
const poniOf = (pixel: number, whole: number[], values = {}, start = '') =>
  textFile(
    'g.poni',
    start + poniG({ config: { pixel1: pixel * 1e-6, pixel2: pixel * 1e-6, max_shape: whole }, ...values }),
  );
const [corner, middle] = [0.002, 0.01].map((place) => ({ Poni1: place, Poni2: place }));
const named = (Detector: string, config = {}) =>
  textFile('g.poni', poniG({ Detector, Detector_config: JSON.stringify({ orientation: 3, ...config }) }));

/** In µm, or the severity of what is left open. */
async function pixelsOf(frames: string, poni: string) {
  const given = { ...recipeFrom({ series: { files: [frames] } }), geometry: readPoni(poni).whole };
  const { recipe, notices } = await new Preparer().prepare((await settleGeometryParts(given)).recipe);
  if (notices.some(({ code, severity }) => code === 'binning-assumed' && severity === 'conflict')) return 'conflict';
  return recipe.geometry.detector.pixelSize.map((size) => Math.round(size * 1e6));
}

it.for([
  ['as pyFAI saves it', blank([50, 60]), poniOf(200, [100, 120], corner), [200, 200]],
  ['with rows left over', blank([50, 60]), poniOf(200, [101, 121], corner), [200, 200]],
  ['whose pixels the header has', blank([50, 60], 200), poniOf(200, [100, 120], middle), [200, 200]],
  ["beside a header of the sensor's pixels", blank([50, 60], 100), poniOf(200, [100, 120], middle), [200, 200]],
  ['that the header shows to be unbinned', blank([50, 60], 400), poniOf(200, [100, 120], corner), [400, 400]],
  ['that points beyond the frames', blank([50, 60]), poniOf(200, [100, 120], middle), 'conflict'],
  ['of a known sensor', blank([512, 512]), poniOf(200, [2048, 2048], corner), 'conflict'],
  ['that Fiducial wrote', blank([50, 60]), poniOf(200, [100, 120], corner, '# Written by Fiducial\n'), 'conflict'],
  ['that only names its detector', blank([97, 243]), named('Pilatus100k'), [344, 344]],
  [
    'for other binning on each axis',
    blank([512, 1024]),
    named('RayonixSx165', { pixel1: 79e-6, pixel2: 79e-6 }),
    [316, 158],
  ],
  [
    'against the header of a crop',
    blank([512, 512], 79),
    named('RayonixSx165', { pixel1: 79e-6, pixel2: 79e-6 }),
    'conflict',
  ],
])('reads a PONI %s', async ([, frames, poni, expected]) => expect(await pixelsOf(frames, poni)).toEqual(expected));

it('lets the rings decide where the numbers would mislead', async () => {
  const geometry = { ...geometryG, poni1: 0.02, poni2: 0.03 };
  const counts = counted(powderMeans(geometry, shapeG), 1);
  const frames = imageFile('float32', shapeG, (pixel) => counts[pixel]);
  const { distance: Distance, poni1: Poni1, poni2: Poni2, rot1: Rot1, rot2: Rot2 } = geometry;
  for (const pixel of [100, 200]) {
    const poni = poniOf(
      pixel,
      shapeG.map((side) => 2 * side),
      { Distance, Poni1, Poni2, Rot1, Rot2 },
    );
    expect(await pixelsOf(frames, poni)).toEqual([200, 200]);
  }
});

it('refuses a PONI of another detector, and stops only a job that needs an open binning', async () => {
  await expect(pixelsOf(blank([50, 60], 75), poniOf(200, [100, 120]))).rejects.toThrow(/but the frames are 50 × 60/);
  const inputs = [blank([50, 60]), '--poni', poniOf(200, [100, 120], middle)];
  expect(() => job('p.h5', 'integrate', ...inputs)).toThrow(conflictOver('binning-assumed'));
  expect(job('c.h5', 'correct', ...inputs).frames).toHaveLength(1);
});

it('bins the PONI for frames that Fiducial corrected without it', async () => {
  const { out } = job('c.h5', 'correct', blank([512, 512]));
  expect(await pixelsOf(out, named('RayonixSx165', { pixel1: 79e-6, pixel2: 79e-6 }))).toEqual([316, 316]);
});
