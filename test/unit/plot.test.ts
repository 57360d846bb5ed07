import { expect, it } from 'vitest';
import { plotAsCsv } from '../../renderer/plot/csv.ts';
import { roundValueAtShare, shareOfValue } from '../../renderer/plot/histogram.ts';
import { extentOf } from '../../renderer/plot/model.ts';

it('writes every digit of a plot, gaps as empty cells, and names as text', () => {
  const series = [
    { name: '=SUM(A1), "x"', x: [1, 2], y: [0.1 + 0.2, NaN], sigma: [0.5, NaN] },
    { name: 'b', x: [1, 2], y: [-3, 4] },
    { name: 'c', x: [7], y: [8] },
  ];
  expect(plotAsCsv({ title: '', x: { label: '2θ', unit: '°' }, y: { label: 'I' }, series }).split('\n')).toEqual([
    `2θ (°),"'=SUM(A1), ""x"": I","sigma of =SUM(A1), ""x"": I",b: I,2θ (°),c: I`,
    '1,0.30000000000000004,0.5,-3,7,8',
    '2,,,4,,',
    '',
  ]);
});

it('gives an axis a range whatever the data', () => {
  expect(extentOf([NaN], {}, 0)).toEqual([0, 1]);
  expect(extentOf([5, 5], {}, 0)).toEqual([4.5, 5.5]);
  expect(extentOf([-1, 0, 10, 1000], { log: true }, 0)).toEqual([10, 1000]);
});

it("places values along a histogram's unequal bins", () => {
  const edges = [1, 10, 100, 1000];
  expect([0, 55, 5000].map((value) => shareOfValue(edges, value))).toEqual([0, 0.5, 1]);
  expect(roundValueAtShare(edges, 0.5001)).toBe(55);
});
