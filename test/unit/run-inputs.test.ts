import {
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { promptBytes } from '../../electron/core/base/files/hashing.ts';
import { compareRuns } from '../../electron/core/runs/compare.ts';
import { checkInputs, finishHashes } from '../../electron/core/runs/input-states.ts';
import { relink } from '../../electron/core/runs/relink.ts';
import { reopen } from '../../electron/core/runs/reopen.ts';
import { rerun } from '../../electron/core/runs/rerun.ts';
import { formatInput } from '../../electron/model/input.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { imageFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { newStore, recipeFor, saveAs, smallInputs, smallShape, snapshotOf } from '../support/runs.ts';

async function saved(inputs = smallInputs(), more = {}) {
  const store = newStore();
  const snapshot = await snapshotOf(recipeFor(inputs, more));
  await saveAs(store, 'run', snapshot);
  const states = async () =>
    Object.fromEntries(
      (await checkInputs((await store.find(1)).snapshot.inputs)).map(({ roles, state }) => [roles, state]),
    );
  return { ...inputs, store, snapshot, states, open: async (changed?) => reopen(store, await store.find(1), changed) };
}

/** What a recipe comes to. */
const outcome = ({ maps, packedMask, figures, preview }) => ({ maps, packedMask, figures, preview });

function changeLastByte(file) {
  const { atime, mtime } = statSync(file);
  const bytes = readFileSync(file);
  bytes[bytes.length - 2] ^= 1;
  writeFileSync(file, bytes);
  utimesSync(file, atime, mtime);
}

describe('inputs', () => {
  it('are judged by their content, not by their time', async () => {
    const { dark, flat, mask, states } = await saved();
    changeLastByte(dark);
    utimesSync(flat, 1000, 1000);
    rmSync(mask);
    expect(await states()).toEqual({ frames: 'unchanged', dark: 'changed', flat: 'unchanged', mask: 'missing' });
  });

  it('that are long are hashed after the save, unless they change first', async () => {
    const [a, b] = [smallInputs(), smallInputs()];
    const store = newStore();
    for (const inputs of [a, b]) {
      truncateSync(inputs.frames, promptBytes + 1);
      await saveAs(store, 'long', await snapshotOf(recipeFor(inputs)));
    }
    const unhashed = async (id) =>
      (await store.find(id)).snapshot.inputs.filter(({ sha256 }) => !sha256).map(({ path }) => path);
    expect([await unhashed(1), await unhashed(2)]).toEqual([[a.frames], [b.frames]]);
    utimesSync(b.frames, 1000, 1000);
    expect(await finishHashes(store)).toEqual({ hashed: 1, left: 1 });
    expect([await unhashed(1), await unhashed(2)]).toEqual([[], [b.frames]]);
    expect((await reopen(store, await store.find(2))).notices.map(sentenceOf)).toEqual([
      expect.stringMatching(/may have changed/),
    ]);
  });
});

describe('reopening', () => {
  it('gives the very same result once the dark, the flat and the mask are gone', async () => {
    const { dark, flat, mask, snapshot, open } = await saved();
    expect(await open()).toMatchObject({ recipe: snapshot.recipe, notices: [] });
    for (const file of [dark, flat, mask]) rmSync(file);
    const { recipe, notices } = await open();
    expect(notices).toHaveLength(4);
    expect(snapshot.maps.darkVariance).toBeDefined();
    expect(outcome(await snapshotOf(recipe))).toEqual(outcome(snapshot));
  });

  it("keeps a dark's pixels without a value, and a mask that lay in the frames' own file", async () => {
    const inputs = smallInputs();
    imageFile('float32', smallShape, (i) => (i === 3 ? NaN : -i), inputs.dark);
    const frames = imageFile('uint16', smallShape, (i) => (i === 5 ? 9 : 0));
    const { snapshot, open } = await saved(
      { ...inputs, frames, mask: frames },
      { markers: 'none', mask: { file: frames, reading: { flipRows: true } } },
    );
    const copy = join(scratch(), 'copy.h5');
    renameSync(frames, copy);
    rmSync(inputs.dark);
    const { recipe } = await open();
    expect(outcome(await snapshotOf({ ...recipe, series: { ...recipe.series, files: [{ file: copy }] } }))).toEqual(
      outcome(snapshot),
    );
  });

  it('takes a changed dark as it was saved, where a rerun takes it as it is now', async () => {
    const { store, dark, snapshot, open } = await saved();
    const again = async () => {
      const { run } = await rerun(store, await store.find(1), { deviceIds: ['cpu'] });
      expect(run).toMatchObject({ name: 'run (rerun)', relation: 'rerun', parent: (await store.summary(1)).uuid });
      return (await compareRuns(store, 1, run.id)).comparison;
    };
    expect((await again()).same).toBe(true);
    imageFile('uint16', [3, ...smallShape], (i) => 103 + (i % 7), dark);
    expect(outcome(await snapshotOf((await open()).recipe))).toEqual(outcome(snapshot));
    expect(await again()).toMatchObject({
      same: false,
      maps: [
        { name: 'dark', differing: 23, mean: expect.closeTo(3, 5) },
        { name: 'flat', differing: 0 },
      ],
    });
  });

  it('says so when a folder has gained frames', async () => {
    const folder = scratch();
    const frame = (number) => imageFile('uint16', smallShape, () => number, join(folder, `frame_${number}.h5`));
    frame(1);
    const { open } = await saved({ frames: folder });
    frame(2);
    expect((await open()).notices.map(sentenceOf)).toEqual([expect.stringMatching(/frame_2.h5.*joined the series/)]);
  });
});

describe('relinking', () => {
  it('follows a moved folder, a renamed file and a dataset, and takes no impostor', async () => {
    const inputs = smallInputs();
    const series = join(inputs.folder, 'series');
    mkdirSync(series);
    for (const number of [9, 10])
      imageFile('uint16', smallShape, () => 500 + number, join(series, `frame_${number}.h5`));
    const { store, snapshot, states, open } = await saved({
      ...inputs,
      frames: series,
      dark: `${inputs.dark}::/entry/data/data`,
    });

    await saveAs(store, 'sibling', snapshot);
    const archive = scratch();
    const moved = join(archive, 'deep');
    renameSync(inputs.folder, moved);
    renameSync(join(moved, 'dark.h5'), join(moved, 'renamed.h5'));
    copyFileSync(join(moved, 'flat.h5'), join(archive, 'flat.h5'));
    changeLastByte(join(archive, 'flat.h5'));
    expect((await relink(store, 1, join(archive, 'flat.h5'))).relinked).toEqual([]);
    expect((await relink(store, 1, archive)).notFound).toEqual([]);

    expect(new Set(Object.values(await states()))).toEqual(new Set(['unchanged']));
    const { recipe, notices } = await open();
    expect(notices).toEqual([]);
    expect([
      recipe.series.files.map(formatInput),
      formatInput(recipe.dark.file),
      formatInput(recipe.flat.file),
    ]).toEqual([[join(moved, 'series')], `${join(moved, 'renamed.h5')}::/entry/data/data`, join(moved, 'flat.h5')]);
    expect(outcome(await snapshotOf(recipe))).toEqual(outcome(snapshot));
    expect((await store.find(1)).snapshot.recipe).toEqual(snapshot.recipe);
    expect((await reopen(store, await store.find('sibling'))).recipe).toEqual(recipe);
  });
});

describe('a comparison', () => {
  it('gives differences in σ, and tells bad pixels from drawn ones', async () => {
    const inputs = smallInputs();
    const store = newStore();
    const first = await snapshotOf(recipeFor(inputs));
    const mask = imageFile('uint8', smallShape, (i) => Number(i === 13 || i === 14));
    const shapes = [{ kind: 'rectangle', top: 0, left: 0, height: 1, width: 2 }];
    const second = await snapshotOf(recipeFor(inputs, { mask: { file: mask, shapes } }));
    const figures = (distance, sigma, rot3) => ({ distance: { value: distance, sigma }, rot3: { value: rot3 } });
    await saveAs(store, 'a', { ...first, figures: figures(0.1, 3e-6, Math.PI - 0.01) });
    await saveAs(store, 'b', { ...second, figures: figures(0.10002, 4e-6, 0.01 - Math.PI) });

    const { comparison, differences } = await compareRuns(store, 'a', 'b');
    expect(comparison.figures).toMatchObject([
      { name: 'distance', sigma: expect.closeTo(5e-6, 12), sigmas: expect.closeTo(4, 6) },
      { name: 'rot3', difference: expect.closeTo(0.02, 12), sigmas: null },
    ]);
    expect(comparison.pixels).toEqual({
      newlyBad: {
        count: 2,
        first: [
          [2, 1],
          [2, 2],
        ],
      },
      recovered: { count: 1, first: [[1, 3]] },
      newlyMasked: 4,
      unmasked: 1,
    });
    expect([0, 9, 13].map((i) => differences.mask[i])).toEqual([0, -1, 1]);
    expect([0, 2].map((i) => differences.dark[i])).toEqual([NaN, 0]);
    expect(comparison.settings.map(({ key }) => key).sort()).toEqual(['mask.file', 'mask.shapes']);
  });

  it('finds a pixel that the detector itself has newly marked, even under a drawn shape', async () => {
    const store = newStore();
    const shapes = [{ kind: 'rectangle', top: 0, left: 0, height: 1, width: 6 }];
    for (const [marked, mask] of [
      [[1], {}],
      [[1, 2, 8], { shapes }],
    ]) {
      const frames = imageFile('int32', smallShape, (i) => (marked.includes(i) ? -2 : 10));
      await saveAs(store, 'run', await snapshotOf(recipeFor({ frames }, { mask })));
    }
    const { pixels, figures } = (await compareRuns(store, 1, 2)).comparison;
    expect(pixels).toMatchObject({
      newlyBad: {
        first: [
          [0, 2],
          [1, 2],
        ],
      },
      recovered: { count: 0 },
    });
    expect(figures.find(({ name }) => name === 'badPixels')).toMatchObject({ a: 1, b: 3 });
  });

  it('subtracts JUNGFRAU pedestals stage by stage, after their files are gone', async () => {
    const store = newStore();
    const [shape, pixels] = [[512, 1024], 512 * 1024];
    const frames = imageFile('uint16', shape, () => 1400);
    const gains = [imageFile('float32', [3, ...shape], () => 40)];
    for (const drift of [0, 5]) {
      const pedestals = [imageFile('float32', [3, ...shape], (i) => 1000 + drift * Math.floor(i / pixels + 1))];
      await saveAs(
        store,
        'run',
        await snapshotOf(recipeFor({ frames }, { jungfrau: { enabled: true, pedestals, gains } })),
      );
      rmSync(pedestals[0]);
    }
    const { maps, figures } = (await compareRuns(store, 1, 2)).comparison;
    expect(maps.map(({ name, mean }) => [name, mean])).toEqual([
      ['pedestal_G0', 5],
      ['pedestal_G1', 10],
      ['pedestal_G2', 15],
    ]);
    expect(figures.find(({ name }) => name === 'pedestalMean')).toMatchObject({ a: 1000, b: 1005 });
    const { recipe } = await reopen(store, await store.find(1));
    expect((await snapshotOf(recipe)).figures.frameMean.value).toBe(10);
  });

  it('of two shapes compares no pixels, and says so', async () => {
    const { store } = await saved();
    await saveAs(store, 'other', await snapshotOf(recipeFor({ frames: imageFile('uint16', [6, 4], () => 1) })));
    const { comparison } = await compareRuns(store, 1, 2);
    expect(comparison).toMatchObject({ same: false, pixels: null, maps: [] });
    expect(comparison.notices.map(sentenceOf)).toContainEqual(expect.stringMatching(/differ in shape/));
  });
});
