import Sqlite from 'better-sqlite3';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { newRecipe } from '../../electron/contract/recipe.ts';
import { Preparer } from '../../electron/core/recipe/preparer.ts';
import { parseRecipe } from '../../electron/core/recipe/recipe-file.ts';
import { migrate, migrations } from '../../electron/core/runs/migrations/migrate.ts';
import { calibrationOf, takeSnapshot } from '../../electron/core/runs/snapshot.ts';
import { RunStore } from '../../electron/core/runs/store.ts';
import { command, fiducial, fiducialJson } from '../support/cli.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { root, scratch } from '../support/paths.ts';

const frames = imageFile('uint16', [4, 6], () => 1);
const shapes = [{ kind: 'rectangle', top: 1, left: 2, height: 1, width: 3 }];
const snapshot = await takeSnapshot(
  await new Preparer().prepare({ ...newRecipe([frames]), mask: { file: null, shapes, firstFrameErrors: false } }),
);

describe('the store', () => {
  it('gives a run back as it was saved, whatever its name', async () => {
    const home = scratch();
    const name = `'); DROP TABLE runs; -- <b>名</b>`;
    const run = await new RunStore(home).save({ name }, snapshot, { device: 'CPU' });
    expect(run.name).toBe(name);
    expect(await new RunStore(home).find(run.id)).toMatchObject({ run, snapshot: { recipe: snapshot.recipe } });
    expect((await new RunStore(home).find(name)).run).toEqual(run);
  });

  it('does not guess between runs of one name', async () => {
    const store = new RunStore(scratch());
    await store.save({ name: 'same' }, snapshot, { device: 'CPU' });
    await store.save({ name: 'same' }, snapshot, { device: 'CPU' });
    await expect(store.find('same')).rejects.toThrow(/several runs.*2, 1/);
    await expect(store.find('other')).rejects.toThrow(/no run "other"/);
  });

  it.for([
    ['newer', (file) => new Sqlite(file).exec('PRAGMA user_version = 99').close(), /version 99/],
    ['foreign', (file) => new Sqlite(file).exec('CREATE TABLE other (x)').close(), /another program/],
    ['damaged', (file) => writeFileSync(file, 'x'.repeat(5000)), /not a database/],
  ])('refuses a %s database by name, and leaves it untouched', async ([, make, message]) => {
    const store = new RunStore(scratch());
    make(store.file);
    const before = readFileSync(store.file);
    await expect(store.save({ name: 'run' }, snapshot, { device: 'CPU' })).rejects.toThrow(message);
    await expect(store.list()).rejects.toThrow(store.file);
    expect(readFileSync(store.file).equals(before)).toBe(true);
  });

  it('applies migrations in order, and undoes one that fails', () => {
    const database = new Sqlite(':memory:');
    const steps = [...migrations, 'CREATE TABLE kept (x)', 'CREATE TABLE lost (x); NOT SQL'];
    expect(() => migrate(database, () => undefined, steps)).toThrow(/syntax/);
    expect(database.pragma('user_version', { simple: true })).toBe(migrations.length + 1);
    const tables = database.prepare("SELECT name FROM sqlite_schema WHERE name IN ('kept', 'lost')").pluck().all();
    expect(tables).toEqual(['kept']);
  });
});

describe('stored formats of version 1', () => {
  const fixture = (name) => readFileSync(join(root, 'test/fixtures', name), 'utf8');

  it('open whole: the database', async () => {
    const store = new RunStore(scratch());
    new Sqlite(store.file).exec(fixture('store-1.sql')).close();
    const { run, snapshot: stored } = await store.find('Simulated fixture');
    expect(run).toMatchObject({ id: 1, simulated: true, appVersion: '0.1.0' });
    expect(stored.recipe).toMatchObject(JSON.parse(fixture('recipe-1.json')));
    expect(stored.inputs).toMatchObject([{ path: '/data/frames.h5', size: 2048, modifiedMs: 1700000000000.5 }]);
    expect([...calibrationOf(stored).mask]).toEqual(Array.from({ length: 24 }, (_, i) => (i >= 8 && i < 11 ? 8 : 0)));
  });

  it('open whole: the recipe', () => {
    expect(parseRecipe(fixture('recipe-1.json'), 'fixture')).toMatchObject(JSON.parse(fixture('recipe-1.json')));
  });

  it('refuses a newer recipe, and one with a misspelt key', () => {
    expect(() => parseRecipe('{"version": 99}', 'r.json')).toThrow(/r\.json: is a recipe of version 99/);
    expect(() => parseRecipe(JSON.stringify({ ...snapshot.recipe, flatt: {} }), 'r.json')).toThrow(/flatt/);
  });
});

describe('the commands', () => {
  const correct = (file, ...args) => ['correct', file, '--device', 'cpu', '--out', join(scratch(), 'out.h5'), ...args];

  it('touch the database only when asked to save', () => {
    const env = { FIDUCIAL_HOME: join(scratch(), 'home') };
    fiducialJson(correct(frames), { env });
    expect(fiducialJson(['runs', 'list'], { env })).toEqual({ runs: [] });
    expect(existsSync(env.FIDUCIAL_HOME)).toBe(false);
  });

  it('export a saved run after its inputs are gone, and say that they are', () => {
    const env = { FIDUCIAL_HOME: scratch() };
    const input = imageFile('uint16', [4, 6], () => 1);
    const { run } = fiducialJson(correct(input, '--poni', textFile('g.poni', poniG()), '--save', 'first'), { env });
    expect(fiducialJson(['runs', 'list'], { env }).runs).toEqual([{ ...run, id: 1, name: 'first' }]);
    expect(fiducialJson(['runs', 'show', '1'], { env }).warnings).toEqual([]);
    imageFile('uint32', [4, 6], () => 2, input);
    expect(fiducialJson(['runs', 'show', '1'], { env }).warnings).toEqual([expect.stringMatching(/modified/)]);
    rmSync(input);
    expect(fiducialJson(['runs', 'show', '1'], { env }).warnings).toEqual([expect.stringMatching(/missing/)]);
    const { files } = fiducialJson(['export', 'first', '--format', 'pyfai', '--out', scratch()], { env });
    expect(Object.keys(files)).toEqual(['geometry', 'mask', 'recipe']);
    expect(fiducial(['export', '2', '--format', 'pyfai', '--out', scratch()], { env }).status).toBe(2);
  });

  it('lose no run when several save into a new database at once', async () => {
    const env = { ...process.env, FIDUCIAL_HOME: scratch() };
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    await Promise.all(
      names.map((name) => promisify(execFile)('sh', [command, ...correct(frames, '--save', name)], { env })),
    );
    expect(
      fiducialJson(['runs', 'list'], { env })
        .runs.map(({ name }) => name)
        .sort(),
    ).toEqual(names);
  });
});
