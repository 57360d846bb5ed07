import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { amend, amendmentsOf } from '../../electron/core/runs/amendments.ts';
import { setDeleted } from '../../electron/core/runs/bin.ts';
import { importBundle, writeBundle } from '../../electron/core/runs/bundle.ts';
import { approvedRuns } from '../../electron/core/runs/same-detector.ts';
import { verifyStore } from '../../electron/core/runs/verify.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { scratch } from '../support/paths.ts';
import { newStore, recipeFor, saveAs, smallInputs, snapshotOf, withDatabase } from '../support/runs.ts';

const plain = await snapshotOf(recipeFor(smallInputs()));
const snapshot = { ...plain, detector: 'Model', figures: { distance: { value: 0.1 } } };
const say = (store, id, kind, label = {}) => amend(store, id, { kind, by: 'day shift', reason: '', label });
const names = (runs) => runs.map(({ name }) => name);

async function storeWith(...labels) {
  const store = newStore();
  for (const label of labels) await saveAs(store, label, snapshot);
  return store;
}

describe('the record of a run', () => {
  it('changes its label and its approval, and nothing that is sealed', async () => {
    const store = await storeWith({ name: 'first', tags: ['old'], serialNumber: 'A' }, 'second');
    const sealed = (await store.record(1)).record;
    await say(store, 1, 'approved');
    await say(store, 'first', 'relabelled', { name: 'Fürst', tags: ['new'], serialNumber: null, notes: '' });
    expect(await store.list({ text: 'furst', tags: ['approved', 'new'] })).toMatchObject([
      { id: 1, serialNumber: null },
    ]);
    await say(store, 2, 'withdrawn');
    expect(await store.currentAt(new Date().toISOString(), {})).toMatchObject({ id: 1 });

    await say(store, 1, 'approved');
    await say(store, 1, 'relabelled', { name: 'Fürst' });
    expect((await amendmentsOf(store, 1)).map(({ kind, label }) => [kind, label])).toEqual([
      ['approved', {}],
      ['relabelled', { name: 'Fürst', tags: ['new'], serialNumber: null }],
    ]);
    expect((await store.record(1)).record).toEqual(sealed);
    expect((await verifyStore(store)).problems).toEqual([]);
  });

  it('cannot be rewritten, and a label that departs from it is found', async () => {
    const store = await storeWith('run');
    await say(store, 1, 'withdrawn');
    expect(() =>
      withDatabase(store, (database) => database.exec("UPDATE run_amendments SET kind = 'approved'")),
    ).toThrow(/cannot be changed/);
    withDatabase(store, (database) => database.exec('UPDATE run_labels SET withdrawn_at = NULL'));
    expect((await verifyStore(store)).problems).toEqual([expect.stringContaining('departs from its record')]);
  });

  it('takes no approval by a tag, of a rerun, or in the bin', async () => {
    const store = await storeWith('run');
    const parent = { uuid: (await store.summary(1)).uuid, relation: 'rerun' };
    await store.save({ name: 'rerun' }, snapshot, { device: 'CPU', parent });
    await expect(say(store, 1, 'relabelled', { tags: ['approved'] })).rejects.toThrow(/only by being approved/);
    await expect(say(store, 2, 'approved')).rejects.toThrow(/is a rerun/);
    await setDeleted(store, [1], true);
    await expect(say(store, 1, 'approved')).rejects.toThrow(/is in the bin/);
  });

  it('travels in a bundle, and merges with what another workstation has said', async () => {
    const [here, there] = [await storeWith('run'), newStore()];
    async function send(from, to) {
      const file = join(scratch(), 'runs.fiducial');
      await writeBundle(from, [1], file, {});
      await importBundle(to, file);
    }
    await say(here, 1, 'approved');
    await send(here, there);
    expect((await there.summary(1)).tags).toEqual(['approved']);
    await say(here, 1, 'withdrawn');
    await say(there, 1, 'relabelled', { name: 'renamed', tags: ['approved', 'x'] });
    for (const [from, to] of [
      [here, there],
      [there, here],
      [here, there],
    ])
      await send(from, to);
    expect(await here.summary(1)).toMatchObject({ name: 'renamed', tags: ['x'], withdrawnAt: expect.any(String) });
    expect(await there.summary(1)).toEqual(await here.summary(1));
    expect(await amendmentsOf(there, 1)).toHaveLength(3);
  });

  it('is written by the commands, and a withdrawn run warns wherever it is used', async () => {
    const store = await storeWith({ name: 'run', tags: ['approved', 'x'], serialNumber: 'A' });
    const options = { env: { FIDUCIAL_HOME: store.home, FIDUCIAL_OPERATOR: 'night shift' } };
    const json = (...words) => fiducialJson(words, options);
    expect(json('runs', 'relabel', '1', '--no-tag', '--no-serial').run).toMatchObject({
      tags: ['approved'],
      serialNumber: null,
    });
    expect(json('runs', 'withdraw', 'run', '--by', 'day shift', '--reason', 'Slipped').amendments).toMatchObject([
      { kind: 'relabelled', by: 'night shift' },
      { kind: 'withdrawn', by: 'day shift', reason: 'Slipped' },
    ]);
    const uses = [
      ['runs', 'show', '1'],
      ['runs', 'reopen', '1', '--out', join(scratch(), 'recipe.json')],
      ['export', '1', '--format', 'pyfai', '--out', scratch()],
    ];
    for (const words of uses) expect(json(...words).notices.map(({ code }) => code)).toContain('withdrawn');
    expect(fiducial(['runs', 'current'], options).status).toBe(2);
    expect(json('runs', 'approve', '1').run).toMatchObject({ tags: ['approved'], withdrawnAt: null });
  });
});

describe('runs with and without a serial number', () => {
  const frames = (serialNumber) => ({ ...snapshot, serialNumber });
  const approved = (name, serialNumber?) => ({ name, serialNumber, tags: ['approved'] });

  it('are one history while their model has one detector', async () => {
    const store = await storeWith(approved('with', 'A'), approved('without'));
    expect((await store.facets()).detectors).toEqual([{ value: 'Model, S/N A', runs: 2 }]);
    for (const detector of [undefined, 'Model', 'Model, S/N A'])
      expect(names(await store.history({ detector }))).toEqual(['without', 'with']);
    expect(names(await store.history({ detector: 'A' }))).toEqual(['with']);
    for (const serial of ['A', null]) expect(names(await approvedRuns(store, frames(serial)))).toEqual(['without']);
    expect(await approvedRuns(store, frames('B'))).toEqual([]);
    expect(await approvedRuns(store, { ...frames('A'), simulated: true })).toEqual([]);
  });

  it('stand apart among two detectors, and each choice leads to one history', async () => {
    const store = await storeWith(approved('a', 'A'), approved('b', 'B'), approved('unknown'));
    await expect(store.history({ detector: 'Model' })).rejects.toThrow('"Model, no serial number"');
    const histories = [];
    for (const { value } of (await store.facets()).detectors)
      histories.push(names(await store.history({ detector: value })));
    expect(histories).toEqual([['a'], ['b'], ['unknown']]);
    expect(names(await approvedRuns(store, frames('A')))).toEqual(['a']);
    expect(names(await approvedRuns(store, frames(null)))).toEqual(['unknown', 'b', 'a']);
    await say(store, 3, 'relabelled', { serialNumber: 'A' });
    expect(names(await store.history({ detector: 'A' }))).toEqual(['unknown', 'a']);
  });
});
