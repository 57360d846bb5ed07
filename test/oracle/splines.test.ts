import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DistortionBuilder } from '../../electron/core/correct/corrections/distortion-builder.ts';
import { formatSpline, parseSpline } from '../../electron/core/instrument/distortion/spline-file.ts';
import { parsePoni, readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { positionAt } from '../../electron/core/instrument/placement/positions.ts';
import { newRecipe } from '../../electron/model/recipe.ts';
import { imageFile, poniG, shapeG, textFile } from '../support/fixtures.ts';
import { real, realData } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { geometryOf } from '../../electron/model/geometry/poni.ts';
import { wholeFile } from '../../electron/model/input.ts';
import { splineFile, splineOf, wavySpline } from '../support/splines.ts';

const off = newRecipe([wholeFile('none')]).distortion;
const plain = geometryOf(parsePoni(poniG(), 'g.poni').geometry);
const distort = (own, shape, geometry = null) =>
  new DistortionBuilder().forFrames({ distortion: { ...off, enabled: true, ...own }, geometry }, shape);

/** For each request, how far any of 289 pixels lies from where pyFAI puts it, in pixels. */
async function distancesFromPyfai(requests) {
  const spread = (length) => Array.from({ length: 17 }, (_, i) => Math.round((i * (length - 1)) / 16));
  const asked = requests.map((request) => ({
    ...request,
    pixels: spread(request.shape[0]).flatMap((row) => spread(request.shape[1]).map((column) => [row, column])),
  }));
  const expected = python('oracle/splines.py', textFile('requests.json', JSON.stringify(asked)));
  const distances = [];
  for (const [index, { poni, spline, shape, pixels }] of asked.entries()) {
    const written = poni ?? textFile('g.poni', poniG({ config: { splineFile: spline } }));
    const recipe = { distortion: off, geometry: geometryOf(readPoni(written).geometry) };
    const { geometry, distortion } = await new DistortionBuilder().forFrames(recipe, shape);
    const placement = placementOf(geometry, shape, distortion);
    const apart = pixels.map(([row, column], i) =>
      Math.hypot(...positionAt(placement, row, column).map((metres, axis) => metres - expected[index][i][axis])),
    );
    distances.push(Math.max(...apart) / geometry.detector.pixelSize[0]);
  }
  return distances;
}

it('writes splines that pyFAI reads, and follows it in four orientations and with binning', async () => {
  const spline = splineFile(wavySpline());
  const oriented = [1, 2, 3, 4].map((orientation) => ({
    poni: textFile('g.poni', poniG({ config: { splineFile: spline, orientation }, Rot1: 0.1, Rot3: 0.3 })),
    shape: shapeG,
  }));
  const distances = await distancesFromPyfai([...oriented, { spline, shape: [192, 256], binning: [2, 2] }]);
  expect(Math.max(...distances)).toBeLessThan(0.001);
});

it.skipIf(!realData)('places the pixels of real splines within 0.01 px of pyFAI', async () => {
  const distances = await distancesFromPyfai([
    { poni: real('splines/Frelon2k.poni'), shape: [2048, 2048] },
    { poni: real('splines/Frelon2k.poni'), shape: [512, 512], binning: [4, 4] },
    { poni: real('splines/halfccd.poni'), shape: [1024, 2048] },
    { spline: real('splines/f4mnew.spline'), shape: [2048, 2048] },
  ]);
  expect(Math.max(...distances)).toBeLessThan(0.01);
});

describe('spline files', () => {
  const text = formatSpline(wavySpline());

  it.for([
    ['CRLF and no last line end', text.replaceAll('\n', '\r\n').trimEnd()],
    ['small letters and no blank lines', text.toLowerCase().replaceAll('\n\n', '\n')],
    ["Fortran's double exponents", text.replace(/(?<=\d)E/g, 'D')],
  ])('are read with %s', ([, variant]) => {
    expect(formatSpline(parseSpline(variant, 's'))).toBe(text);
  });

  it.for([
    [text.replace(/Y-DISTORTION.*/s, ''), /has no section Y-DISTORTION/],
    [text.slice(0, -15), /Y-DISTORTION holds 48 numbers, but 9 × 10 knots need 49/],
    [text.slice(0, -6), /line 3\d.*not a complete number/],
    [text.replace('1.2800000E+02', '9.2800000E+02'), /knots of X-DISTORTION do not rise/],
    [text.replace('2.0000000E+02', '          NaN'), /line 7: "NAN"/],
    [text + text, /twice/],
  ])('are refused with the reason: %#', ([broken, reason]) => {
    expect(() => parseSpline(broken, 's')).toThrow(reason);
  });

  it('are found beside a PONI that names them in another folder', () => {
    const spline = splineFile(wavySpline());
    const poni = textFile('g.poni', poniG({ version: 1, SplineFile: 'C:\\data\\made.spline' }), dirname(spline));
    expect(readPoni(poni)).toMatchObject({
      geometry: { spline },
      notices: [{ text: expect.stringMatching(/is not there/) }],
    });
    expect(readFileSync(spline, 'utf8')).toBe(text);
  });
});

describe('distortions', () => {
  const spline = splineFile(wavySpline());

  it('refuse a spline for another detector size, unless the binning explains it', async () => {
    await expect(distort({ spline }, [512, 384])).rejects.toThrow(/384 × 512 pixels, but the frames are 512 × 384/);
    await expect(distort({ spline }, [192, 512])).rejects.toThrow(/give the binning/);
    const { geometry } = await distort({ spline, binning: [2, 1] }, [192, 512], plain);
    expect(geometry.detector.pixelSize).toEqual([4e-4, 2e-4]);
  });

  it('refuse a mapping that folds over, or has holes', async () => {
    const folded = splineFile(
      splineOf(
        () => 0,
        (i) => (i === 3 ? 400 : 0),
      ),
    );
    await expect(distort({ spline: folded }, shapeG)).rejects.toThrow(/made\.spline: the mapping folds over at row 0/);
    const holed = wholeFile(imageFile('float32', [6, 8], (i) => (i === 21 ? NaN : 0)));
    await expect(distort({ rowDisplacement: holed }, [6, 8])).rejects.toThrow(/near row 1, column 4 is not a number/);
    await expect(distort({ rowDisplacement: holed }, [8, 6])).rejects.toThrow(/1 × 6 × 8 values.*8 × 6 pixels/);
  });

  it('take a displacement map at the centres or at the corners', async () => {
    const field = (row, column) => 0.25 * row - 0.125 * column;
    const atCorners = Array.from({ length: 7 * 9 }, (_, i) => field(Math.floor(i / 9), i % 9));
    const { distortion } = await distort(
      {
        rowDisplacement: wholeFile(imageFile('float32', [6, 8], (i) => field(Math.floor(i / 8) + 0.5, (i % 8) + 0.5))),
        columnDisplacement: wholeFile(imageFile('float64', [7, 9], atCorners)),
      },
      [6, 8],
    );
    expect([[...distortion.row], [...distortion.column]]).toEqual([atCorners, atCorners]);
  });
});
