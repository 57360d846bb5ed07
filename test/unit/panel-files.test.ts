// Series that have a file for each panel, on simulated files.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { workFromJson } from '../../electron/core/base/files/recipe-file.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { settleConventions } from '../../electron/core/correct/settle-conventions.ts';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { checkStamps, stampInputs } from '../../electron/core/frames/stamps.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { workOf } from '../../electron/model/results/work.ts';
import { fiducialJson } from '../support/cli.ts';
import { imageFile } from '../support/fixtures.ts';
import { readAll } from '../support/frames.ts';
import { countOf, lambdaFolder, moduleFile } from '../support/lambda.ts';
import { scratch } from '../support/paths.ts';
import { classify, edfOf, inputs, recipeFrom } from '../support/series.ts';

const open = (...written: string[]) => openSeries(inputs(...written));
const nonzeroIn = (mask) => [...mask.keys()].filter((pixel) => mask[pixel]);
const stackedCounts = (frames: number) =>
  Array.from({ length: frames * 180 }, (_, i) => countOf(Math.floor(i / 60) % 3, Math.floor(i / 180), i % 60));

describe("a Lambda's modules", () => {
  it('are the panels of one frame, each under its own mask, in whatever order they are named', async () => {
    const { folder, fileOf } = lambdaFolder({ parts: 2 });
    const shuffled = [fileOf(2, 1), fileOf(0, 1), fileOf(1), fileOf(2), fileOf(0), fileOf(1, 1)];
    for (const series of [open(folder), open(...shuffled)]) {
      expect(series).toMatchObject({ frames: 4, rows: 18, columns: 10, parts: 3, notices: [] });
      expect(series.files.toSorted()).toEqual(shuffled.toSorted());
      expect([...(await readAll(series))]).toEqual(stackedCounts(4));
    }
    const { maps, frameValues } = await classify(folder);
    expect(nonzeroIn(maps.mask)).toEqual([0, 61, 122]);
    expect([...frameValues().find(({ name }) => name.endsWith('sequence_number')).values]).toEqual([1, 2, 3, 4]);
  });

  it('are known by their content when their names say nothing', async () => {
    const folder = scratch();
    for (const [module, name] of ['a', 'b', 'c'].entries()) moduleFile(join(folder, `${name}.nxs`), module);
    const series = open(folder);
    expect([series.parts, series.notices]).toEqual([3, []]);
    expect([...(await readAll(series))]).toEqual(stackedCounts(2));
  });

  it('are checked as they are needed in a long series', async () => {
    const folder = scratch();
    const fileOf = (module, frame) => join(folder, `scan_${String(frame).padStart(5, '0')}_m${module + 1}.nxs`);
    for (let i = 0; i < 3 * 70; i++) {
      const [module, first] = [i % 3, Math.floor(i / 3)];
      moduleFile(fileOf(module, first), module, { frames: 1, first });
    }
    expect([...(await readAll(open(folder)))]).toEqual(stackedCounts(70));
    moduleFile(fileOf(1, 69), 2, { frames: 1, first: 69 });
    expect(openSeries(inputs(folder), 'series', { lazily: true }).frames).toBe(70);
    expect(() => open(folder)).toThrow(/scan_00069_m2\.nxs: holds another module/);
  });

  it('stay moments in time where the files are of one module, and say which modules are left out', () => {
    const { fileOf } = lambdaFolder({ parts: 2 });
    const series = open(fileOf(1), fileOf(1, 1));
    expect([series.frames, series.rows, series.parts]).toEqual([4, 6, undefined]);
    expect(series.notices.map(sentenceOf).join()).toMatch(/without the modules m1 and m3/);
  });

  it('are refused when their frames do not belong together', () => {
    const { folder, fileOf } = lambdaFolder({ parts: 2 });
    moduleFile(fileOf(1, 1), 1, { frames: 1, first: 2 });
    expect(() => open(folder)).toThrow(/m2_part00001\.nxs: has 1 frame, but \S+m1_part00001\.nxs has 2/);
    moduleFile(fileOf(1, 1), 1, { sequence: [3, 5] });
    expect(() => open(folder)).toThrow(/frame 1 has the sequence number 5, but .* has 4/);
    moduleFile(fileOf(1, 1), 1, { first: 2, shape: [6, 9] });
    expect(() => open(folder)).toThrow(/is 6 × 9 int16.*one shape/);
    rmSync(fileOf(1, 1));
    expect(() => open(folder)).toThrow(/m1_part00001\.nxs: the panel m2 has no file to go with this one/);
    rmSync(fileOf(1));
    expect(open(folder).notices.map(sentenceOf).join()).toMatch(/without the module m2/);
  });

  it('are frames in turn in a recipe of version 1, with a warning', () => {
    const { folder, fileOf } = lambdaFolder();
    for (const files of [[folder], [0, 1, 2].map((module) => fileOf(module))]) {
      const series = openSeries(workFromJson({ version: 1, series: { files } }, 'old').recipe.series.files);
      expect([series.frames, series.rows, series.notices.map(({ code }) => code)]).toEqual([6, 6, ['panel-files']]);
    }
  });

  it('keep their panels and masks through a corrected file', async () => {
    const out = join(scratch(), 'corrected.h5');
    fiducialJson(['correct', lambdaFolder().folder, '--device', 'cpu', '--out', out]);
    const { series, maps } = await classify(out);
    expect([series.parts, series.header.panels.places[2]]).toEqual([3, { row: 17, column: -2 }]);
    expect(nonzeroIn(maps.mask)).toEqual([0, 61, 122]);
    expect([...(await readAll(series))].slice(123, 180)).toEqual(stackedCounts(1).slice(123));

    const tiffs = scratch();
    fiducialJson(['correct', out, '--device', 'cpu', '--out', join(tiffs, '{index}.tif')]);
    expect(open(tiffs).header.panels).toEqual(series.header.panels);
  });
});

describe('files that the user calls panels', () => {
  /** Each file is one row of its own number, counted from 1. */
  function filesNamed(names: string[], panels: number) {
    const folder = scratch();
    for (const [at, name] of names.entries()) {
      mkdirSync(join(folder, name, '..'), { recursive: true });
      writeFileSync(join(folder, name), edfOf([at + 1]));
    }
    return names.map((name) => `${join(folder, name)}::panels=${panels}`);
  }

  it.for([
    [
      ['top.edf', 'bottom.edf'],
      [2, 1],
    ],
    [
      ['s_1_ge1.edf', 's_1_ge2.edf', 's_2_ge1.edf', 's_2_ge2.edf'],
      [1, 2, 3, 4],
    ],
    [
      ['p1_01.edf', 'p1_02.edf', 'p2_01.edf', 'p2_02.edf'],
      [1, 3, 2, 4],
    ],
    [
      ['l_7.edf', 'l_8.edf', 'l_9.edf', 'r_7.edf', 'r_8.edf', 'r_9.edf'],
      [1, 4, 2, 5, 3, 6],
    ],
    [
      ['ge1/a_1.ge1', 'ge1/a_2.ge1', 'ge2/a_1.ge2', 'ge2/a_2.ge2'],
      [1, 3, 2, 4],
    ],
  ])('are shared out by their names: %j', async ([names, expected]) => {
    const series = open(...filesNamed(names, 2));
    expect([series.parts, series.rows, series.notices]).toEqual([2, 2, []]);
    expect([...(await readAll(series))]).toEqual(expected);
  });

  it.for([
    [['a_1_1.edf', 'a_1_2.edf', 'a_2_1.edf', 'a_2_2.edf'], /in more than one way/],
    [['a_1.edf', 'a_2.edf', 'a_3.edf', 'a_4.edf'], /no number, word or folder that tells 2 panels apart/],
    [['p1_1.edf', 'p1_2.edf', 'p2_1.edf', 'p2_3.edf'], /p1_2\.edf: the panel p2 has no file/],
    [['p1.edf'], /not one of exactly 2 files/],
  ])('are refused where their names leave a doubt: %j', ([names, message]) => {
    expect(() => open(...filesNamed(names, 2))).toThrow(message);
  });

  it('name the damaged one', async () => {
    const folder = scratch();
    const files = [1, 2].map((n) => imageFile('int32', [1, 40, 40], (i) => i * n, join(folder, `p${n}.h5`), true));
    const series = open(`${folder}::panels=2`);
    const bytes = readFileSync(files[1]);
    writeFileSync(files[1], bytes.fill(0xff, bytes.length - 600, bytes.length - 100));
    await expect(readAll(series)).rejects.toThrow(/p2\.h5/);
  });

  describe('with a dark, a flat and a mask for each', () => {
    function inputsInPanels() {
      const folder = scratch();
      const write = (name, dtype, frames, value) =>
        [1, 2].map((n) => imageFile(dtype, [frames, 2, 3], (i) => value(n, i), join(folder, name.replace('#', n))));
      mkdirSync(join(folder, 'flats'));
      write('flats/flat_ge#.h5', 'float32', 1, (n) => 2 * n);
      return {
        frames: write('scan_ge#.h5', 'uint16', 2, (n) => 100 * n),
        darks: write('dark_ge#.h5', 'uint16', 3, (n) => 10 * n),
        masks: write('bad_ge#.mask', 'uint8', 1, (n, i) => Number(i === n)),
        flat: join(folder, 'flats'),
      };
    }
    const flagsOf = ({ frames, darks, flat, masks }) => [
      ...[...frames, '--panel-files', '2', '--device', 'cpu'],
      ...['--dark', darks[1], '--flat', flat, '--mask', masks[0]],
    ];

    it('take each its own, and flip each mask by itself', async () => {
      const out = join(scratch(), 'out.h5');
      const { notices } = fiducialJson(['correct', ...flagsOf(inputsInPanels()), '--out', out]);
      expect(notices.map(({ text }) => text).join()).toMatch(/dark_ge2\.h5: is read with .* the panels ge1 and ge2/);
      const expected = [45, 45, 45, 45, NaN, 45, 45, 45, 45, 45, 45, NaN];
      expect([...(await readAll(open(out)))]).toEqual([...expected, ...expected]);
    });

    it("notice a change in any panel's file", async () => {
      const { frames, darks } = inputsInPanels();
      const given = { series: { files: frames.map((f) => `${f}::panels=2`) }, dark: { enabled: true, file: darks[0] } };
      await expect(new Preparer().prepare(recipeFrom(given))).rejects.toMatchObject({
        choices: [{ read: { panels: 2 } }],
      });
      const { recipe } = await settleConventions(workOf(recipeFrom(given)));
      const stamps = await stampInputs(recipe);
      imageFile('uint16', [3, 2, 3], () => 7, darks[1]);
      imageFile('uint16', [2, 2, 3], () => 7, frames[1]);
      const changed = (await checkStamps(recipe, stamps)).filter(({ isChanged }) => isChanged);
      expect(changed.map(({ key }) => key).sort()).toEqual(['dark.file', 'series.files']);
    });

    it('do not take later darks of one panel for the other panels', async () => {
      const { frames } = inputsInPanels();
      const folder = scratch();
      const [dark] = [1, 2].map((n) => imageFile('uint16', [2, 3], () => n, join(folder, `dark_000${n}.h5`)));
      const given = recipeFrom({ series: { files: [`${frames[0]}::panels=2`] }, dark: { enabled: true, file: dark } });
      expect((await settleConventions(workOf(given))).recipe).toEqual(given);
    });

    it('are repeated from a saved run after a dark and a mask are gone', () => {
      const given = inputsInPanels();
      const out = () => ['--out', join(scratch(), 'out.h5')];
      fiducialJson(['correct', ...flagsOf(given), ...out(), '--save', 'panels']);
      for (const file of [given.darks[1], given.masks[0]]) rmSync(file);
      expect(fiducialJson(['runs', 'rerun', 'panels', '--device', 'cpu'])).toMatchObject({ same: true });
    });
  });
});
