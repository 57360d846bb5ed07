import Sqlite from 'better-sqlite3';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { formatWork, parseWork, recipeToJson } from '../../electron/core/base/files/recipe-file.ts';
import { amendmentsOf } from '../../electron/core/runs/amendments.ts';
import { emptyBin, setDeleted } from '../../electron/core/runs/bin.ts';
import { importBundle } from '../../electron/core/runs/bundle.ts';
import { maskOf } from '../../electron/core/runs/contents.ts';
import { migrate, migrations } from '../../electron/core/runs/migrations/migrate.ts';
import { RunStore } from '../../electron/core/runs/store.ts';
import { verifyStore } from '../../electron/core/runs/verify.ts';
import { root } from '../support/paths.ts';
import { newStore, recipeFor, saveAs, smallInputs, snapshotOf, withDatabase } from '../support/runs.ts';

const inputs = smallInputs();
const snapshot = await snapshotOf(recipeFor(inputs));
const fixture = (name) => readFileSync(join(root, 'test/fixtures', name), 'utf8');
const namesOf = (runs) => runs.map(({ name }) => name);

function overwrite(file, change) {
  const bytes = readFileSync(file);
  change(bytes);
  rmSync(file);
  writeFileSync(file, bytes);
}

afterEach(() => vi.useRealTimers());

describe('a saved run', () => {
  it('comes back with its label, maps and hashes, whatever its text', async () => {
    const store = newStore();
    const text = `'); DROP TABLE runs; -- <b>名</b>\0 %_\n`;
    const label = { name: text, operator: text, notes: text, tags: [text, 'b'], serialNumber: text };
    const run = await saveAs(store, label, snapshot);
    expect(run).toMatchObject({ ...label, device: 'CPU', shape: [4, 6], figures: snapshot.figures });

    const found = await new RunStore(store.home).find(text);
    expect(found.run).toEqual(run);
    expect(found.snapshot).toMatchObject({ recipe: snapshot.recipe, dtype: 'uint16', frames: 2 });
    expect(await store.mapsOf(found)).toEqual(snapshot.maps);
    const sha256 = (path) => createHash('sha256').update(readFileSync(path)).digest('hex');
    expect(found.snapshot.inputs.map(({ path, roles, sha256 }) => [roles, path, sha256]).sort()).toEqual(
      ['dark', 'flat', 'frames', 'mask'].map((role) => [role, inputs[role], sha256(inputs[role])]),
    );
  });

  it('keeps its seal when its name holds half a surrogate pair', async () => {
    const store = newStore();
    await saveAs(store, 'cut \ud83d', snapshot);
    expect((await store.find(1)).run.name).toBe('cut \ufffd');
  });

  it.for([
    "UPDATE runs SET notes = 'other'",
    "UPDATE run_contents SET recipe = '{}'",
    'UPDATE run_objects SET size = 1',
    'UPDATE run_inputs SET size = 1',
    'UPDATE run_inputs SET sha256 = NULL',
  ])('cannot be changed by %s', async (statement) => {
    const store = newStore();
    await saveAs(store, 'run', snapshot);
    expect(() => withDatabase(store, (database) => database.exec(statement))).toThrow(/cannot be changed/);
  });

  it('is not guessed at among runs of one name', async () => {
    const store = newStore();
    await saveAs(store, 'same', snapshot);
    const { uuid } = await saveAs(store, 'same', snapshot);
    await expect(store.find('same')).rejects.toThrow(/several runs.*2, 1/);
    await expect(store.find('other')).rejects.toThrow(/no run "other"/);
    expect((await store.find(uuid)).run.id).toBe(2);
  });
});

describe('the history', async () => {
  const store = newStore();
  vi.useFakeTimers({ toFake: ['Date'] });
  for (const [day, label] of [
    [1, { name: 'Céria 100%', operator: 'day shift', tags: ['approved'], serialNumber: 'A' }],
    [2, { name: 'LaB6', operator: 'night shift', notes: 'After the ÅNGSTRÖM mirror', serialNumber: 'B' }],
    [3, { name: 'ceria again', operator: 'night shift', tags: ['approved', 'far'], serialNumber: 'A' }],
  ]) {
    vi.setSystemTime(`2026-03-0${day}T12:00:00Z`);
    await saveAs(store, label, { ...snapshot, detector: 'Simulated 4M' });
  }
  vi.useRealTimers();

  it.for([
    [{ text: 'CERIA' }, [3, 1]],
    [{ text: 'ångström night' }, [2]],
    [{ text: 'far' }, [3]],
    [{ text: '%' }, [1]],
    [{ text: "_ ' OR 1=1 --" }, []],
    [{ tags: ['approved', 'far'] }, [3]],
    [{ tags: ['approve'] }, []],
    [{ operator: 'night shift', detector: 'A' }, [3]],
    [{ detector: 'Simulated 4M, S/N B' }, [2]],
    [{ since: '2026-03-02T12:00:00Z', until: '2026-03-02T12:00:00Z' }, [2]],
    [{ limit: 2 }, [3, 2]],
  ])('is searched by %j', async ([filter, ids]) => {
    expect((await store.list(filter)).map(({ id }) => id)).toEqual(ids);
  });

  it('counts what there is to filter by', async () => {
    const { tags, detectors } = await store.facets();
    expect(tags).toEqual([
      { value: 'approved', runs: 2 },
      { value: 'far', runs: 1 },
    ]);
    expect(detectors.map(({ value }) => value)).toEqual(['Simulated 4M, S/N A', 'Simulated 4M, S/N B']);
  });

  it('says which run was current for a detector, and does not mix two of one model', async () => {
    const at = async (time, detector = 'A') => (await store.currentAt(`2026-03-0${time}Z`, { detector }))?.id;
    expect([await at('1T11:59:59'), await at('1T12:00:00'), await at('3T11:59:59'), await at('4T00:00:00')]).toEqual([
      undefined,
      1,
      1,
      3,
    ]);
    await expect(at('4T00:00:00', 'Simulated 4M')).rejects.toThrow(/2 detectors/);
  });
});

describe('the bin', () => {
  it('undoes a deletion until it is emptied, and then frees only the maps that no other run has', async () => {
    const store = newStore();
    await saveAs(store, 'kept', snapshot);
    const before = readdirSync(store.objects.folder);
    await saveAs(store, 'deleted', { ...snapshot, maps: { ...snapshot.maps, dark: new Float32Array(24) } });
    expect(readdirSync(store.objects.folder)).toHaveLength(before.length + 1);

    await expect(setDeleted(store, ['deleted', 'absent'], true)).rejects.toThrow(/no run "absent"/);
    expect(await store.list({ inBin: true })).toEqual([]);
    await setDeleted(store, ['deleted'], true);
    expect([namesOf(await store.list()), namesOf(await store.list({ inBin: true }))]).toEqual([['kept'], ['deleted']]);
    await setDeleted(store, ['deleted'], false);
    expect(await emptyBin(store)).toBe(0);
    expect(await verifyStore(store)).toMatchObject({ runs: 2, problems: [] });

    await setDeleted(store, ['deleted'], true);
    expect([await emptyBin(store, [1]), await emptyBin(store)]).toEqual([0, 1]);
    expect(readdirSync(store.objects.folder)).toEqual(before);
    expect(await verifyStore(store)).toMatchObject({ runs: 1, problems: [] });
    expect((await saveAs(store, 'next', snapshot)).id).toBe(3);
  });
});

describe('damage', () => {
  it.for([
    ['newer', (store) => withDatabase(store, (database) => database.pragma('user_version = 99')), /version 99/],
    [
      'of a version before the first release',
      (store) => withDatabase(store, (database) => database.pragma('user_version = 1')),
      /version 1, which no release.*Move it aside/,
    ],
    ['foreign', (store) => withDatabase(store, (database) => database.pragma('application_id = 7')), /another program/],
    ['overwritten', ({ file }) => writeFileSync(file, 'x'.repeat(5000)), /damaged.*not a database/],
    ['cut short', ({ file }) => truncateSync(file, 3 * 4096), /damaged/],
    ['emptied', ({ file }) => truncateSync(file, 0), /damaged/],
    [
      'spoilt in a page that a save would not touch',
      ({ file }) => overwrite(file, (bytes) => bytes.fill(7, bytes.length - 4096)),
      /damaged/,
    ],
  ])('a database that is %s is refused by name, and left untouched', async ([, spoil, message]) => {
    const store = newStore();
    await saveAs(store, 'first', snapshot);
    spoil(store);
    const [before, files] = [readFileSync(store.file), readdirSync(store.home)];
    await expect(saveAs(store, 'second', snapshot)).rejects.toThrow(message);
    await expect(store.list()).rejects.toThrow(store.file);
    await expect(verifyStore(store)).rejects.toThrow(store.file);
    expect(readFileSync(store.file).equals(before)).toBe(true);
    expect(readdirSync(store.home)).toEqual(files);
  });

  it('one altered digit of a recipe, which SQLite does not notice, is found', async () => {
    const store = newStore();
    await saveAs(store, 'run', snapshot);
    overwrite(store.file, (bytes) => bytes.write('7', bytes.indexOf('"readNoise":0') + 12));
    await expect(store.find(1)).rejects.toThrow(/run 1: is damaged/);
    expect((await verifyStore(store)).problems).toEqual([expect.stringMatching(/run 1.*checksum/)]);
  });

  it('each stored map is checked, and mended by the next run that holds it', async () => {
    const store = newStore();
    const found = await store.find((await saveAs(store, 'run', snapshot)).id);
    const pathOf = (map) => store.objects.pathOf(found.objects.find(({ name }) => name === map).sha256);
    overwrite(pathOf('dark'), (bytes) => (bytes[50] ^= 1));
    rmSync(pathOf('flat'));
    expect((await verifyStore(store)).problems).toEqual([
      `${pathOf('dark')}: the map "dark" of run 1 is damaged.`,
      `${pathOf('flat')}: the map "flat" of run 1 is missing.`,
    ]);
    await expect(store.mapsOf(found)).rejects.toThrow(/"dark" of run 1 is damaged/);
    await saveAs(store, 'again', snapshot);
    expect((await verifyStore(store)).problems).toEqual([]);
  });
});

describe('migration', () => {
  function storeFrom(name) {
    const store = newStore();
    new Sqlite(store.file).exec(fixture(name)).close();
    return store;
  }

  /** As a later Fiducial would have it. */
  function withLaterStep(step) {
    migrations.push(step);
    onTestFinished(() => void migrations.pop());
  }

  it('takes a store to a later version whole, after backing it up', async () => {
    const store = storeFrom('store-2.sql');
    const rowsOf = (database) =>
      ['runs', 'run_contents', 'run_inputs'].map((table) => database.prepare(`SELECT * FROM ${table}`).all());
    const before = withDatabase(store, rowsOf);
    withLaterStep('CREATE TABLE later (x)');
    const { run, snapshot: stored } = await store.find('Simulated fixture');
    expect(run).toMatchObject({ id: 1, simulated: true, appVersion: '0.1.0', figures: { distance: { value: 0.1 } } });
    expect(stored.recipe.flat).toMatchObject({ enabled: true, file: { file: '/data/flat.h5' } });
    expect(stored.inputs[0]).toMatchObject({ path: '/data/frames.h5', modifiedMs: 1700000000000.5, sha256: null });
    expect([...maskOf(stored)]).toEqual(Array.from({ length: 24 }, (_, i) => (i >= 8 && i < 11 ? 8 : 0)));
    const versionAndRows = (database) => [database.pragma('user_version', { simple: true }), rowsOf(database)];
    expect(withDatabase(store, versionAndRows)).toEqual([4, before]);
    expect((await saveAs(store, 'new', snapshot)).id).toBe(2);
    expect(await verifyStore(store)).toMatchObject({ runs: 2, problems: [] });

    const backups = readdirSync(join(store.home, 'backups'));
    expect(backups).toEqual([2, 3].map((version) => expect.stringMatching(`^runs-version-${version}-.*\\.sqlite$`)));
    expect(versionAndRows(new Sqlite(join(store.home, 'backups', backups[0])))).toEqual([2, before]);
  });

  it('gives a new store and a released one the same tables and columns', async () => {
    const layoutOf = (database) => [
      database.pragma('user_version', { simple: true }),
      database
        .prepare(
          'SELECT s.type, s.name, c.name AS part, c.type AS kind FROM sqlite_schema s LEFT JOIN pragma_table_info(s.name) c ORDER BY 2, c.cid',
        )
        .all(),
    ];
    const store = newStore();
    await store.check();
    for (const name of ['store-2.sql', 'store-3.sql']) {
      const released = storeFrom(name);
      await released.check();
      expect(withDatabase(released, layoutOf)).toEqual(withDatabase(store, layoutOf));
    }
  });

  it('opens version 3 with its record', async () => {
    const store = storeFrom('store-3.sql');
    expect(await store.summary(1)).toMatchObject({ name: 'Relabelled fixture', tags: ['approved', 'a', 'b'] });
    expect((await amendmentsOf(store, 1)).map(({ kind }) => kind)).toEqual(['relabelled', 'approved']);
    expect((await verifyStore(store)).problems).toEqual([expect.stringMatching(/"flat" of run 1 is missing/)]);
  });

  it('opens version 2 whole, and a bundle of version 1 brings back its map', async () => {
    const store = storeFrom('store-2.sql');
    expect((await verifyStore(store)).problems).toEqual([expect.stringMatching(/"flat" of run 1 is missing/)]);
    const { present } = await importBundle(store, join(root, 'test/fixtures/store-bundle-1.fiducial'));
    expect(present).toMatchObject([
      { id: 1, operator: 'night shift', tags: ['a', 'b'], figures: { distance: { value: 0.1, sigma: 3.5e-6 } } },
    ]);
    expect(await store.mapsOf(await store.find(1))).toEqual({ flat: snapshot.maps.flat });
    expect((await verifyStore(store)).problems).toEqual([]);
  });

  it('does not start without its backup, and the store can still be read', async () => {
    const store = storeFrom('store-2.sql');
    withLaterStep('CREATE TABLE later (x)');
    writeFileSync(join(store.home, 'backups'), 'in the way');
    const before = readFileSync(store.file);
    await expect(store.check()).rejects.toThrow(/backups.*cannot be written/);
    expect((await store.find(1)).run.name).toBe('Simulated fixture');
    expect(readFileSync(store.file).equals(before)).toBe(true);
  });

  it('goes in order, each step after a backup, and undoes one that fails', () => {
    const database = new Sqlite(':memory:').exec(fixture('store-2.sql'));
    const steps = [...migrations, 'CREATE TABLE kept (x)', 'CREATE TABLE lost (x); NOT SQL'];
    const backedUp = [];
    expect(() => migrate(database, (version) => backedUp.push(version), steps)).toThrow(/syntax/);
    expect(backedUp).toEqual(steps.slice(1).map((_, index) => index + 2));
    expect(database.pragma('user_version', { simple: true })).toBe(migrations.length + 2);
    const tables = database.prepare("SELECT name FROM sqlite_schema WHERE name IN ('kept', 'lost')").pluck().all();
    expect(tables).toEqual(['kept']);
  });
});

describe('a recipe', () => {
  it('of version 1 opens whole', () => {
    const work = parseWork(fixture('recipe-1.json'), 'fixture');
    expect(recipeToJson(work.recipe)).toMatchObject({ ...JSON.parse(fixture('recipe-1.json')), version: 2 });
    expect(parseWork(formatWork(work), 'again')).toEqual(work);
  });

  it('that is newer, or has a misspelt key, is refused', () => {
    expect(() => parseWork('{"version": 99}', 'r.json')).toThrow(/r\.json: is a recipe of version 99/);
    expect(() => parseWork(JSON.stringify({ ...recipeToJson(snapshot.recipe), flatt: {} }), 'r.json')).toThrow(/flatt/);
  });
});
