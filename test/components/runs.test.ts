// @vitest-environment happy-dom
import { imageFile } from '../support/fixtures.ts';
import { choose, click, control, open, recipe, sees, text, type } from './panel.ts';
import { fireEvent, render, screen, waitFor } from '@testing-library/svelte';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { native } from '../../electron/core/base/native/addon.ts';
import { nexusContents } from '../../electron/core/frames/nexus-output.ts';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { emptyBin, setDeleted } from '../../electron/core/runs/bin.ts';
import { RunStore } from '../../electron/core/runs/store.ts';
import { standingOf } from '../../electron/model/results/standing.ts';
import { api } from '../../renderer/bridge/api.ts';
import { exporting } from '../../renderer/export/exports.svelte.ts';
import { calibrator } from '../../renderer/geometry/calibration.svelte.ts';
import { derive } from '../../renderer/maps/maps.svelte.ts';
import { lookAtInputs } from '../../renderer/results/watch-inputs.svelte.ts';
import { history } from '../../renderer/runs/history.svelte.ts';
import HistoryPage from '../../renderer/runs/HistoryPage.svelte';
import { runs } from '../../renderer/runs/runs.svelte.ts';
import { openInputs } from '../../renderer/series/open.ts';
import { commands } from '../../renderer/shell/commands.ts';
import { keepNow } from '../../renderer/workspace/keeper.svelte.ts';
import { workspace } from '../../renderer/workspace/workspace.svelte.ts';
import { readAll } from '../support/frames.ts';
import { scratch } from '../support/paths.ts';
import { counted, geometryG, powderMeans } from '../support/powder.ts';
import { smallInputs } from '../support/runs.ts';
import { calibration, darksFile, shape } from '../support/scenes.ts';
import { home } from './own-home.ts';
import { dialogs } from './provider.ts';

const store = new RunStore();
const small = smallInputs();
const save = (label, approves = false) =>
  runs.save(typeof label === 'string' ? { name: label } : label, null, approves);
const value = async (name: string) => (await control('textbox', name)).value;
const closeDialog = () => fireEvent(screen.getByRole('dialog'), new Event('close'));

beforeEach(async () => {
  await setDeleted(
    store,
    (await store.list()).map(({ id }) => id),
    true,
  );
  await emptyBin(store);
  rmSync(join(home, 'last-exports.json'), { force: true });
  history.showRuns([]);
});

describe('the history', () => {
  async function openHistory(...labels) {
    await open('Runs', small.frames);
    const saved = [];
    for (const label of labels) saved.push(await save(label));
    history.selected = [];
    render(HistoryPage);
    return saved;
  }

  it('moves to the bin only what is in sight, and names it', async () => {
    const [hidden, ...shown] = await openHistory('alpha', 'beta one', 'beta two');
    await click('alpha');
    await type('Search runs', 'beta');
    await sees('2 runs');
    for (const { id } of shown) await click(`Select run ${id}`, 'checkbox');
    await waitFor(() =>
      expect(screen.getByRole('list', { name: 'Chosen runs' }).textContent).toMatch(/^beta one.*beta two/s),
    );
    await click('Move to the bin');
    await sees('Moved “beta one” and “beta two” to the bin');
    expect((await store.list()).map(({ id }) => id)).toEqual([hidden.id]);
  });

  it('stops filtering by a tag that no run has left', async () => {
    const [tagged] = await openHistory({ name: 'tagged', tags: ['old'] }, 'plain');
    await screen.findByRole('option', { name: 'old (1)' });
    history.fields.tag = 'old';
    await runs.setDeleted([tagged.id], true);
    await waitFor(() => expect(history.isFiltered).toBe(false));
    await control('button', 'plain');
  });

  it("puts a run's buttons before its notes", async () => {
    await openHistory({ name: 'wordy', notes: 'A long note.\n'.repeat(200) });
    await click('wordy');
    await sees(/Reopen.*Delete.*A long note/);
  });

  it('approves, relabels and withdraws a run, and shows who did', async () => {
    const [{ id }] = await openHistory('mistyped');
    await click('mistyped');
    for (const [verb, typed] of [
      ['Approve', {}],
      ['Relabel', { Name: '<b>right</b>', 'Serial number': 'S-7' }],
      ['Withdraw', { Reason: 'The calibrant had slipped.' }],
    ] as const) {
      await click(`${verb}…`);
      for (const [name, words] of Object.entries({ ...typed, 'Your name': 'night shift' })) await type(name, words);
      await closeDialog();
      await click(`${verb}…`);
      await click(verb);
      await waitFor(() => expect(runs.amending).toBeUndefined());
      await sees(new RegExp(`${verb.slice(0, 6)}\\w* by night shift`));
    }
    await sees(
      /Withdrawn by night shift. The calibrant had slipped.*name “<b>right<\/b>” and serial number “S-7”.*Approved by/,
    );
    expect(await store.summary(id)).toMatchObject({ name: '<b>right</b>', serialNumber: 'S-7', tags: [] });
  });
});

describe('saving a run', () => {
  it('keeps what was typed through Escape, and remembers the operator and the serial number', async () => {
    await open('Series', small.frames);
    commands.saveRun();
    for (const [name, words] of Object.entries({
      Notes: 'after the shutdown',
      Operator: 'day shift',
      'Serial number': 'E-1',
    }))
      await type(name, words);
    await closeDialog();
    commands.saveRun();
    expect(await value('Notes')).toBe('after the shutdown');
    await click('Save');
    await sees('Saved the run');

    await open('Series', smallInputs().frames);
    commands.saveRun();
    await waitFor(async () =>
      expect([await value('Operator'), await value('Serial number')]).toEqual(['day shift', 'E-1']),
    );
    expect(await value('Notes')).toBe('');
  });

  it.each(['open', 'kept'])('lets %s work keep its maps when their run is removed for good', async (state) => {
    const darks = darksFile(join(scratch(), 'darks.h5'), state === 'open' ? 100 : 90, 1, [40, 60]);
    await open('Series', darks, { maps: { darks: { files: [darks] } } });
    await derive('maps');
    const { id } = await save('with maps');
    workspace.close();
    rmSync(join(home, 'maps'), { recursive: true });
    await runs.open(id);
    const reopened = recipe();
    expect(reopened.dark.file.file).toContain('/restored/');
    if (state === 'kept') {
      await keepNow(false);
      workspace.close();
    }
    await runs.setDeleted([id], true);
    await runs.emptyBin([id]);
    expect(await store.list({ inBin: true })).toEqual([]);
    await api.checkRecipe(reopened);
  });
});

/** A simulated calibrant on a detector that states its serial number. `dead` pixels hold the error value. */
function calibrantFile({ serial = 'S-1', distance = 0.1, dead = [], file = join(scratch(), 'ceria.h5'), seed = 1 }) {
  const counts = counted(powderMeans({ ...geometryG, distance }, shape, { calibrant: 'CeO2' }), seed);
  const data = Uint32Array.from(counts, (count, at) => (dead.includes(at) ? 2 ** 32 - 1 : count));
  const datasets = [
    { path: '/entry/data/data', dtype: 'uint32', shape, data },
    { path: '/entry/instrument/detector/serial_number', text: serial },
  ];
  rmSync(file, { force: true });
  native.writeHdf5(nexusContents({ file, datasets, signal: 'data', simulated: true }));
  return file;
}

async function exportTo(folder: string, receiver = 'pyFAI') {
  commands.export();
  await click(receiver, 'radio');
  await choose(`Export for ${receiver}…`, folder);
}

describe('the daily calibration', () => {
  const stop = { kind: 'rectangle', top: 140, left: 290, height: 20, width: 20 };
  const distanceIn = (folder: string) => readPoni(join(folder, 'geometry.poni')).geometry.distance;

  /** Yesterday's run, approved and exported. Its distance was locked afterwards, which must not hold today's. */
  async function approveOne(frames = calibrantFile({ dead: [7] })) {
    const folder = scratch();
    await open('Geometry', frames, { calibration: { ...calibration, calibrant: null }, mask: { shapes: [stop] } });
    await calibrator.run();
    calibrator.toggleLock('distance');
    await calibrator.run();
    const run = await save('yesterday', true);
    await exportTo(folder);
    await click('Done');
    return { run, folder };
  }

  async function refit(frames: string) {
    workspace.close();
    await openInputs([{ file: frames }]);
    await click('Refit from yesterday');
    return control('table', 'Changes since the approved run');
  }

  it('refits in one click, says what has changed, and saves and exports in one more', async () => {
    const { run, folder } = await approveOne();
    const nexus = scratch();
    await exportTo(nexus, 'NeXus');
    await click('Done');
    const before = readFileSync(join(nexus, 'calibration.nxs'));

    const changes = await refit(calibrantFile({ distance: 0.13, dead: [7, 2 * 512 + 5], seed: 2 }));
    const [, moved, sigmas] = /Distance\s*\+([\d.]+) ± [\d.]+ mm\s*([\d\s]+) σ/.exec(changes.textContent);
    expect(Number(moved)).toBeCloseTo(30, 1);
    expect(Number(sigmas.replace(/\s/g, ''))).toBeGreaterThan(100);
    const isNotable = (name: RegExp) => screen.getByRole('row', { name }).classList.contains('notable');
    expect([/^Distance/, /^Beam column/].map(isNotable)).toEqual([true, false]);
    await sees('Newly bad: 1 pixel. 2, 5');

    await click('Save and export');
    await sees('and exported');
    expect(dialogs.questions).toEqual([]);
    expect(distanceIn(folder)).toBe(recipe().geometry.pose.distance);
    expect(readFileSync(join(nexus, 'calibration.nxs')).equals(before)).toBe(false);
    const mask = await readAll(openSeries([{ file: join(folder, 'mask.tif') }]));
    expect(mask.filter(Boolean)).toHaveLength(400 + 2);
    expect((await store.list())[0]).toMatchObject({ parent: run.uuid, serialNumber: 'S-1', tags: [] });
  });

  it('offers nothing to another detector, nor once the run is withdrawn', async () => {
    const { run } = await approveOne();
    await openInputs([{ file: calibrantFile({ seed: 2 }) }]);
    await control('button', 'Refit from yesterday');
    await openInputs([{ file: calibrantFile({ serial: 'S-2' }) }]);
    expect(await api.approvedRuns({ ...run, serialNumber: 'S-2' })).toEqual([]);
    await waitFor(() => expect(text()).not.toContain('Refit'));
    workspace.undo();
    await control('button', 'Refit from yesterday');
    await runs.amend(run.id, { kind: 'withdrawn', by: '', reason: '', label: {} });
    await waitFor(() => expect(text()).not.toContain('Refit'));
  });

  it('asks before it replaces a file that someone has edited, and saves the run only once', async () => {
    const { folder } = await approveOne();
    const poni = join(folder, 'geometry.poni');
    writeFileSync(poni, `${readFileSync(poni, 'utf8')}# checked\n`);
    await refit(calibrantFile({ distance: 0.11 }));
    await click('Save and export');
    await control('button', 'Repeat the export');
    await waitFor(() => expect(dialogs.questions).toEqual([expect.stringContaining(poni)]));
    expect(distanceIn(folder)).toBeCloseTo(0.1, 4);
    dialogs.replaces = true;
    await click('Repeat the export');
    await sees('and exported');
    expect(distanceIn(folder)).toBeCloseTo(0.11, 4);
    expect(await store.list()).toHaveLength(2);
  });

  it('leaves alone a folder that got an older calibration, and makes none anew', async () => {
    const { folder: older } = await approveOne();
    const gone = scratch();
    await refit(calibrantFile({ distance: 0.11 }));
    await exportTo(gone);
    await click('Done');
    rmSync(gone, { recursive: true });
    await refit(calibrantFile({ distance: 0.12 }));
    await click('Save and export');
    await sees('is not there any more');
    expect([existsSync(gone), text().includes(older)]).toEqual([false, false]);
    expect(distanceIn(older)).toBeCloseTo(0.1, 4);
  });

  it('is offered again when the same file is written anew, and exports no fit that is out of date', async () => {
    const file = calibrantFile({});
    await approveOne(file);
    await lookAtInputs();
    calibrantFile({ file, distance: 0.12 });
    await lookAtInputs();
    await click('Refit from yesterday');
    await control('button', 'Save and export');
    expect(recipe().geometry.pose.distance).toBeCloseTo(0.12, 4);
    calibrator.edit({ excludedLines: [1] });
    await sees('These frames have no current fit');
    expect(standingOf(workspace.work.results[0], recipe()).kind).toBe('out-of-date');
    expect(screen.queryByRole('button', { name: 'Save and export' })).toBeNull();
  });
});

it('says what each exported file is, stays open at Cancel, and finds an unchanged NeXus export unchanged', async () => {
  const folder = scratch();
  await open('Geometry', calibrantFile({}), { dark: { enabled: true, file: imageFile('float32', shape, () => 0) } });
  await calibrator.run();
  for (let round = 0; round < 2; round++) {
    await exportTo(folder, 'NeXus');
    await click('Done');
  }
  expect(dialogs.questions).toEqual([]);
  await exportTo(folder);
  expect([dialogs.questions.length, exporting.isChoosing]).toEqual([1, true]);
  await sees(/What is written geometry.poni Where the detector stands.*dark.tif The dark, to subtract/);
  await click('XDS', 'radio');
  await sees(/What is lost, since XDS cannot hold it.*the dark/);
});
