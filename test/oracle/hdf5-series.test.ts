import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { catchUp, checkGradually } from '../../electron/core/frames/series/follow.ts';
import { isChecked, missingFramesOf, openSeries, selectFrames } from '../../electron/core/frames/series/series.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { readAll } from '../support/frames.ts';
import { startWriter } from '../support/live-writer.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { classify, firstPixels, inputs } from '../support/series.ts';

const folder = scratch();
python('oracle/hdf5_series.py', folder);
const at = (name: string) => join(folder, name);

describe('virtual datasets', () => {
  it.for([
    ['modules.h5', [1, 2], [2], /bottom\.h5: holds fewer frames/],
    ['ragged.h5', [2, 3], [0], /no source for a part of them/],
    ['turns.h5', [10, 12, 14], [1, 3, 5], /absent\.h5: this data file is missing/],
    ['unlimited.h5', [10, 11, 12, 14], [3], /odd\.h5: holds fewer frames/],
    ['numbered.h5', [20, 21, 24, 25], [2, 3], /block1\.h5: this data file is missing/],
    ['picked.h5', [10, 14], [], /^$/],
  ])('%s gives only what its sources hold', async ([name, values, missing, warning]) => {
    const series = openSeries(inputs(at(name)));
    expect([await firstPixels(series), missingFramesOf(series)]).toEqual([values, missing]);
    expect(series.notices.map(sentenceOf).join()).toMatch(warning);
  });

  it('is one series with the data files that it maps through its own links', async () => {
    expect(await firstPixels(openSeries(inputs(at('own-links.h5'), at('even.h5'))))).toEqual([10, 12, 14]);
  });

  it('masks the pixels between modules, where libhdf5 puts the fill value', async () => {
    const { statistics, rules } = await classify(at('modules.h5'));
    expect(statistics).toMatchObject({ masked: 16, valid: 32, min: 1, max: 4 });
    expect(rules.masked).toEqual([expect.stringContaining('no source')]);
  });
});

describe('datasets of four axes', () => {
  it.for(['dual_master.h5', 'dual_data_000001.h5'])('%s gives one channel, and says which', async (name) => {
    const first = openSeries(inputs(at(name)));
    expect(await firstPixels(first)).toEqual([10, 20, 30, 40, 50, 60, 70]);
    expect(first.notices.map(sentenceOf)).toEqual([expect.stringMatching(/has 2 channels.*the first is read/)]);
    expect(await firstPixels(openSeries(inputs(at(`${name}::channel=1`))))).toEqual([11, 21, 31, 41, 51, 61, 71]);
    expect((await firstPixels(openSeries(inputs(at(`${name}::channel=all`))))).slice(10)).toEqual([60, 61, 70, 71]);
    expect(() => openSeries(inputs(at(`${name}::channel=2`)))).toThrow(/no channel 2/);
  });

  it("takes the channel's own mask, and a header in other units", async () => {
    const { statistics, series } = await classify(at('dual_master.h5::channel=1'));
    expect([statistics.masked, series.channels]).toEqual([2, ['threshold_1', 'threshold_2']]);
    expect(series.header.beamColumn.value).toBeCloseTo(20, 9);
    expect(series.header.wavelength.value * 1e10).toBeCloseTo(1, 9);
  });

  it('takes a scan of two axes in order', async () => {
    expect(await firstPixels(openSeries(inputs(at('scan.h5'))))).toEqual([...Array(12).keys()]);
  });
});

describe('a master with many data files', () => {
  const open = () => openSeries(inputs(at('long_master.h5')), 'series', { lazily: true });

  it('is numbered rightly for any range, though it opens without looking at them all', async () => {
    const series = open();
    expect(isChecked(series)).toBe(false);
    const { plan } = selectFrames(series, { start: 29, end: 30 });
    expect(plan.stretches).toMatchObject([{ file: at('long_data_000011.h5'), first: 0 }]);
    await checkGradually(series, {});
    expect([isChecked(series), series.frames, missingFramesOf(series)]).toEqual([true, 89, [58]]);
    expect(series.notices.map(sentenceOf)).toEqual([expect.stringMatching(/Frame 58.*long_data_000020\.h5/)]);
  });
});

it('finds the unwritten frames of a long dataset', () => {
  const series = openSeries(inputs(at('holes.h5')), 'series', { lazily: true });
  expect(selectFrames(series, null).missing).toEqual([0, 1, 1500, 1501]);
  expect(series.notices.map(sentenceOf)).toEqual([
    expect.stringMatching(/^Frames 0 to 1 /),
    expect.stringMatching(/^Frames 1500 to 1501 /),
  ]);
});

describe('a file that is being written', () => {
  it('is reported as such while libhdf5 cannot read it', async () => {
    const writer = startWriter('held-latest');
    await writer.append();
    expect(() => openSeries(inputs(writer.file))).toThrow(/live\.h5: is still being written/);
    symlinkSync(writer.file, at('growing_data_000002.h5'));
    expect(openSeries(inputs(at('growing_master.h5'))).notices.map(sentenceOf)).toEqual([
      expect.stringMatching(/Frame 1 has no data.*growing_data_000002\.h5: .*still being written/),
    ]);
    expect(await writer.stop()).toBe(0);
    expect(await firstPixels(openSeries(inputs(at('growing_master.h5'))))).toEqual([7, 1]);
  });

  it.for(['reopen', 'held', 'swmr'])('is followed in whole frames, and never blocks a writer (%s)', async (mode) => {
    const writer = startWriter(mode);
    await writer.append();
    const series = openSeries(inputs(writer.file));
    expect(series.isBeingWritten ?? false).toBe(mode !== 'reopen');
    for (let count = 2; count <= 6; count++) {
      // The writer takes its turn while the file is read again and again.
      let isWritten = false;
      const written = writer.append().finally(() => (isWritten = true));
      while (!isWritten) await readAll(series).catch(() => undefined);
      expect(await written).toBe(count);
      catchUp(series, inputs(writer.file));
      const pixels = await readAll(series);
      expect([series.frames, pixels.every((value, i) => value === Math.floor(i / 2000) + 1)]).toEqual([count, true]);
    }
    expect(await writer.stop()).toBe(0);
  });
});
