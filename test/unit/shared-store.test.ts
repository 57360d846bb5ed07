import Sqlite from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import { chmodSync, chownSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { fiducialHome } from '../../electron/core/base/home.ts';
import { summarise } from '../../electron/core/correct/opening/opener.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { RunStore } from '../../electron/core/runs/store.ts';
import { WorkShelf } from '../../electron/main/work-shelf.ts';
import { otherAccounts } from '../support/accounts.ts';
import { textFile, withoutOpencl } from '../support/fixtures.ts';
import { root, scratch } from '../support/paths.ts';
import { recipeFor, saveAs, smallInputs, snapshotOf } from '../support/runs.ts';
import { darksFile } from '../support/scenes.ts';

afterEach(() => vi.unstubAllEnvs());

const modeOf = (path: string) => statSync(path).mode & 0o7777;
const allIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' });

describe.runIf(process.getuid() === 0)('two accounts of one group, each with a umask of 077', () => {
  const group = 61000;
  let machine: ReturnType<typeof otherAccounts>, first, second, data: string;
  beforeAll(() => {
    machine = otherAccounts();
    [first, second] = [61001, 61002].map((uid) => machine.account(uid, group));
    data = machine.folder('data', 0, 0, 0o755);
    smallInputs(data);
    darksFile(join(data, 'darks.h5'), 100, 1, [16, 16]);
    for (const name of readdirSync(data)) chmodSync(join(data, name), 0o644);
  });

  function siteWith(store: string) {
    const file = textFile(`${randomUUID()}.yaml`, `store: ${store}\n`, machine.place);
    chmodSync(file, 0o644);
    return { FIDUCIAL_SITE_FILE: file };
  }
  const saving = (name: string, ...more: string[]) => [
    ...['reduce', join(data, 'frames.h5'), '--out', `${name}.h5`, '--save', name, '--device', 'cpu', ...more],
  ];

  /** What the group cannot use, outside the accounts' own folders. */
  const closedIn = (store: string) =>
    allIn(store).filter((name) => {
      const stats = statSync(join(store, name));
      const needed = stats.isDirectory() ? 0o2070 : name.startsWith('objects/') ? 0o040 : 0o060;
      return !name.startsWith('accounts/') && (stats.gid !== group || (stats.mode & needed) !== needed);
    });

  it("save, repeat, export and remove each other's runs in the site's store", () => {
    const store = machine.folder('store', 0, group, 0o2770);
    const env = siteWith(store);
    // The other account sees this mask, and may not read it.
    const { mask } = smallInputs(machine.folder('private', first.uid, first.uid, 0o755));
    chownSync(mask, first.uid, first.uid);
    chmodSync(mask, 0o600);
    first.json(saving('one', '--mask', mask), env);
    first.json(
      ['maps', '--darks', join(data, 'darks.h5'), '--out', 'maps.h5', '--save', 'maps', '--device', 'cpu'],
      env,
    );
    second.json(saving('two'), env);

    expect(second.json(['runs', 'rerun', 'one', '--device', 'cpu'], env).differences).toEqual([]);
    for (const account of [second, first]) account.json(['runs', 'rerun', 'maps', '--device', 'cpu'], env);
    second.json(['export', 'one', '--format', 'pyfai', '--out', 'exported'], env);
    expect(readdirSync(store).sort()).toEqual(['maps', 'objects', 'restored', 'runs.sqlite', 'staging']);
    expect(closedIn(store)).toEqual([]);
    expect(allIn(store).filter((name) => modeOf(join(store, name)) & 0o007)).toEqual([]);
    expect([first, second].map(({ home }) => existsSync(join(home, '.local/share/fiducial/exports')))).toEqual([
      false,
      true,
    ]);

    second.json(['runs', 'delete', '1'], env);
    second.json(['runs', 'empty-bin'], env);
    expect(first.json(['runs', 'verify'], env)).toMatchObject({ runs: 5, problems: [] });

    const outsider = machine.account(61003, 61003).run(['runs', 'list'], env);
    expect(outsider).toMatchObject({ status: 2, stderr: expect.stringContaining('let this account in') });
  });

  it('upgrade a store that FIDUCIAL_HOME names, also where its files inherit no group', () => {
    const store = machine.folder('older', 0, group, 0o770);
    const env = { FIDUCIAL_HOME: store, ...withoutOpencl() };
    const file = join(store, 'runs.sqlite');
    new Sqlite(file).exec(readFileSync(join(root, 'test/fixtures/store-2.sql'), 'utf8')).close();
    chownSync(file, first.uid, first.uid);
    chmodSync(file, 0o600);
    const { checks } = JSON.parse(first.run(['doctor'], env).stdout);
    expect(checks.filter(({ topic, state }) => topic === 'store' && state !== 'ok')).toMatchObject([
      { state: 'fault', text: `${file}: is closed to the group.` },
      { state: 'warning', advice: expect.stringContaining('chmod g+s') },
    ]);
    expect(readdirSync(store)).toEqual(['runs.sqlite']);

    chownSync(file, first.uid, group);
    chmodSync(file, 0o660);
    first.json(saving('three'), env);
    second.json(saving('four'), env);
    second.json(['export', 'three', '--format', 'pyfai', '--out', 'again'], env);
    expect(readdirSync(join(store, 'backups'))).toHaveLength(1);
    expect(closedIn(store)).toEqual([]);
    expect(statSync(join(store, 'accounts/61002'))).toMatchObject({ uid: second.uid });
    expect(modeOf(join(store, 'accounts/61002')) & 0o077).toBe(0);
  });

  it('keep a store of their own private', () => {
    first.json(saving('own'), { FIDUCIAL_SITE_FILE: '' });
    const store = join(first.home, '.local/share/fiducial');
    expect(allIn(store)).toContain('runs.sqlite');
    expect(['', ...allIn(store)].filter((name) => modeOf(join(store, name)) & 0o077)).toEqual([]);
  });
});

describe('a shared store', () => {
  function sharedFolder() {
    const folder = scratch();
    chmodSync(folder, 0o2770);
    return folder;
  }

  it("gives its journal the group's permissions", async () => {
    const store = new RunStore(sharedFolder());
    await saveAs(store, 'one', await snapshotOf(recipeFor(smallInputs())));
    const mode = await store.database.write((database) => {
      database.prepare("INSERT INTO bin VALUES (1, '')").run();
      return modeOf(`${store.file}-journal`);
    });
    expect(mode).toBe(0o660);
  });

  it('takes along what the account kept there before it was shared', () => {
    const home = sharedFolder();
    mkdirSync(join(home, 'work'));
    textFile('preferences.json', '{}', home);
    vi.stubEnv('FIDUCIAL_HOME', home);
    expect(fiducialHome()).toBe(join(home, 'accounts', String(process.getuid())));
    expect(readdirSync(fiducialHome()).sort()).toEqual(['preferences.json', 'work']);
    expect(new RunStore().home).toBe(home);
  });

  it("does not lend a run's number to work that was saved in another store", async () => {
    const recipe = recipeFor(smallInputs());
    const series = summarise(await new Preparer().open(recipe.series));
    const [home, run] = [scratch(), { id: 1, name: 'Monday' }];
    new WorkShelf(home).keep({
      ...{ id: randomUUID(), recipe, results: [], series, seen: [], step: 'Mask', frame: 0, undo: [], redo: [] },
      ...{ editedAt: 1, isUnsaved: false, isOpen: true, run, refitOf: 1 },
    });
    expect(new WorkShelf(home).last()).toMatchObject({ run, isUnsaved: false });
    vi.stubEnv('FIDUCIAL_STORE', sharedFolder());
    expect(new WorkShelf(home).last()).toMatchObject({ recipe, run: undefined, refitOf: undefined, isUnsaved: true });
  });

  it('is not made anew where its share is not mounted', async () => {
    const store = sharedFolder();
    vi.stubEnv('FIDUCIAL_HOME', '');
    vi.stubEnv('FIDUCIAL_SITE_FILE', textFile('site.yaml', `store: ${store}`));
    rmSync(store, { recursive: true });
    await expect(new RunStore().check()).rejects.toThrow(`site.yaml: store: ${store} is no folder`);
    await expect(new RunStore().list()).rejects.toThrow('Mount it');
    expect(existsSync(store)).toBe(false);
  });
});
