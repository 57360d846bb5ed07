import { Matrix, solve } from 'ml-matrix';
import { expect, it } from 'vitest';
import { measureGrid } from '../../electron/core/analysis/hole-grid/measure-grid.ts';
import { termsAt } from '../../electron/core/instrument/distortion/b-spline.ts';
import { distortionOfSpline, splineForFrames } from '../../electron/core/instrument/distortion/frames-spline.ts';
import { parseSpline } from '../../electron/core/instrument/distortion/spline-file.ts';
import { shapeG } from '../support/fixtures.ts';
import { holeGridImage, plantedPlace } from '../support/hole-grid.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { real, realData } from '../support/paths.ts';

const [rows, columns] = shapeG;
const measure = (counts, known = { holePitch: 0.0032, pixelSize: null }) =>
  measureGrid({ rows, columns, values: Float32Array.from(counts) }, 'grid.h5', known);

const surfaceAt = (surface, x, y) =>
  termsAt(surface, x, y).reduce((sum, [at, weight]) => sum + weight * surface.coefficients[at], 0);

/** Over the whole detector, after the shift, turn and scale that a grid cannot tell. */
function rmsAgainstPlanted(text: string, placeOf = plantedPlace): number {
  const { rowShift, columnShift, region } = parseSpline(text, 'measured');
  const [design, found] = [[], []];
  for (let row = 4; row < region.bottom; row += 8) {
    for (let column = 4; column < region.right; column += 8) {
      const [y, x] = placeOf(shapeG, row, column);
      design.push([y, -x, 1, 0], [x, y, 0, 1]);
      found.push([row + surfaceAt(rowShift, column, row)], [column + surfaceAt(columnShift, column, row)]);
    }
  }
  const misses = new Matrix(design).mmul(solve(design, found)).sub(found);
  return misses.norm() / Math.sqrt(found.length / 2);
}

it.for([
  ['square', {}, 700],
  ['hexagonal', { hexagonal: true }, 800],
  ['square', { dark: true, pitch: 24, radius: 5 }, 290],
  ['square', { pitch: 10, radius: 1.2, peak: 1000 }, 1800],
])('recovers a planted distortion within 0.05 px RMS from a %s grid %j', async ([lattice, options, fewest]) => {
  const measured = await measure(holeGridImage(shapeG, options));
  expect(measured).toMatchObject({ lattice, notices: [] });
  expect(measured.holes.length).toBeGreaterThan(fewest);
  expect(rmsAgainstPlanted(measured.spline)).toBeLessThan(0.05);
});

it.skipIf(!realData)("recovers a real FReLoN's distortion from a simulated grid", async () => {
  const distortion = { enabled: true, spline: real('splines/frelon.spline'), binning: null };
  const { spline } = splineForFrames({ distortion, geometry: null }, [512, 512]);
  const { row: down, column: across } = distortionOfSpline(spline, [512, 512]);
  const atPlace = (corners, row, column) =>
    [Math.floor, Math.ceil]
      .flatMap((r) => [Math.floor, Math.ceil].map((c) => corners[r(row) * 513 + c(column)] / 4))
      .reduce((a, b) => a + b);
  const placeOf = (_, row, column) => [row + atPlace(down, row, column), column + atPlace(across, row, column)];
  const values = Float32Array.from(holeGridImage([512, 512], { pitch: 13, radius: 2, placeOf }));
  const measured = await measureGrid({ rows: 512, columns: 512, values }, 'grid', {
    holePitch: 0.0025,
    pixelSize: null,
  });
  expect(rmsAgainstPlanted(measured.spline, placeOf)).toBeLessThan(0.05);
});

it('finds no distortion in a perfect grid of 30 holes without noise', async () => {
  const isOpen = (i) =>
    Math.hypot((Math.floor(i / columns) % 76) - 38, ((i % columns) % 76) - 66) < 6 && i % columns < 456;
  const measured = await measure(Array.from({ length: rows * columns }, (_, i) => (isOpen(i) ? 255 : 0)));
  expect(measured.holes).toHaveLength(30);
  expect(measured.largestShift).toBeLessThan(1e-3);
  expect(measured.pixel1).toBeCloseTo(0.0032 / 76, 9);
});

it('keeps count across a masked band, and leaves out a hole that dust has moved', async () => {
  const counts = holeGridImage(shapeG).map((count, i) => (Math.abs((i % columns) - 200) < 12 ? NaN : count));
  const [dusty] = (await measure(counts)).holes.filter(({ row, column }) => row > 250 && column < 100);
  const isDust = (i) => Math.hypot(i / columns - dusty.row - 2.5, (i % columns) - dusty.column) < 2.5;
  const measured = await measure(counts.map((count, i) => (isDust(i) ? 20 : count)));
  expect(measured.rejected.some(({ row, column }) => Math.hypot(row - dusty.row, column - dusty.column) < 2)).toBe(
    true,
  );
  expect(measured.holes.filter(({ column }) => column < 180).length).toBeGreaterThan(230);
  expect(rmsAgainstPlanted(measured.spline)).toBeLessThan(0.05);
});

it('takes the pixel size from the pitch, or holds the scale when both are known', async () => {
  const counts = holeGridImage(shapeG);
  const held = await measure(counts, { holePitch: 0.0032, pixelSize: [2e-4, 2e-4] });
  const { rowShift } = parseSpline(held.spline, 'held');
  const stretch = surfaceAt(rowShift, 256, 350) - surfaceAt(rowShift, 256, 30);
  expect(stretch).toBeCloseTo(plantedPlace(shapeG, 350, 256)[0] - plantedPlace(shapeG, 30, 256)[0] - 320, 1);
  // The barrel spreads the pixels by about 1.3% on average.
  expect((await measure(counts)).pixel1 / 2e-4).toBeCloseTo(1.013, 2);
  await expect(measure(counts, { holePitch: 0.005, pixelSize: [2e-4, 2e-4] })).rejects.toThrow(
    /3\.1\d+ mm apart, not 5/,
  );
});

it('refuses too few holes, and says so when they cover only a part', async () => {
  const counts = holeGridImage(shapeG);
  const blank = holeGridImage(shapeG, { peak: 0 });
  const within = (size) =>
    counts.map((count, i) =>
      Math.abs(i / columns - 190) < size && Math.abs((i % columns) - 250) < size ? count : NaN,
    );
  await expect(measure(blank)).rejects.toThrow(/grid\.h5: too few holes\. No regular grid/);
  await expect(measure(blank.map(() => 7))).rejects.toThrow(/too few holes/);
  await expect(measure(within(38))).rejects.toThrow(/too few holes\. A grid of \d+ was found/);
  expect((await measure(within(100))).notices.map(sentenceOf)).toEqual([expect.stringMatching(/cover only 1\d%/)]);
});
