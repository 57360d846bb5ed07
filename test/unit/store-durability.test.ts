import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { build } from 'vite';
import { beforeAll, describe, expect, it } from 'vitest';
import { localLockingOption } from '../../electron/core/runs/disk.ts';
import { verifyStore } from '../../electron/core/runs/verify.ts';
import { root, scratch } from '../support/paths.ts';
import { newStore, recipeFor, saveAs, smallInputs, snapshotOf, withDatabase } from '../support/runs.ts';
import Sqlite from 'better-sqlite3';

const folder = scratch();
const saver = join(folder, 'saver.mjs');
const snapshot = await snapshotOf(recipeFor(smallInputs()));

beforeAll(async () => {
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true, external: ['better-sqlite3'] },
    build: {
      ssr: 'test/support/saver.ts',
      outDir: folder,
      emptyOutDir: false,
      rollupOptions: { output: { entryFileNames: 'saver.mjs' } },
    },
  });
});

// Starting 200 processes is slow on a busy machine.
describe('a kill', { timeout: 900_000 }, () => {
  it('at 200 moments during saves loses no confirmed run, and leaves no part of another', async () => {
    const confirmed = new Set();
    let inTransaction = 0;
    const stores = [newStore(), newStore()];

    async function killOnce(store, name) {
      const child = spawn(process.execPath, [saver, 'forever', store.home, name], {
        stdio: ['ignore', 'pipe', 'inherit'],
        env: { ...process.env, NODE_COMPILE_CACHE: folder },
      });
      const closed = once(child, 'close');
      let last = 0;
      for await (const line of createInterface(child.stdout)) {
        const { saved } = JSON.parse(line);
        if (saved) confirmed.add(saved);
        // The first save tells how long one takes on this disk, so that the kills fall all over the next.
        if (saved?.endsWith('-0')) setTimeout(() => child.kill('SIGKILL'), Math.random() * (performance.now() - last));
        last = performance.now();
      }
      expect((await closed)[1]).toBe('SIGKILL');
      if (existsSync(`${store.file}-journal`)) inTransaction++;
    }
    await Promise.all(
      stores.map(async (store, lane) => {
        for (let kill = 0; kill < 100; kill++) await killOnce(store, `${lane}-${kill}`);
      }),
    );

    const names = new Set();
    for (const store of stores) {
      expect((await verifyStore(store)).problems).toEqual([]);
      for (const { id, name } of await store.list()) {
        names.add(name);
        expect(Object.keys(await store.mapsOf(await store.find(id)))).toEqual(['dark', 'flat']);
      }
    }
    expect([...confirmed].filter((name) => !names.has(name))).toEqual([]);
    expect(confirmed.size).toBeGreaterThanOrEqual(200);
    // Otherwise the kills would have proved little.
    expect(inTransaction).toBeGreaterThan(0);
    console.log(`200 kills, ${inTransaction} inside a transaction: ${confirmed.size} runs confirmed, none lost.`);
  });
});

describe('a full disk', () => {
  const onSmallDisk = (home, ...command) =>
    spawnSync('unshare', ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=1m small "$0" && exec "$@"', home, ...command], {
      encoding: 'utf8',
    });
  const canMount = onSmallDisk(scratch(), 'true').status === 0;

  // It needs a user namespace to mount the disk in.
  it.skipIf(!canMount)('fails a save cleanly at whichever write it strikes', () => {
    const home = scratch();
    const { stdout, stderr, status } = onSmallDisk(home, process.execPath, saver, 'fill', home);
    expect(status, stderr).toBe(0);
    const attempts = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    let saved = 0;
    for (const { failure, runs, problems } of attempts) {
      if (failure) expect(failure.message).toMatch(new RegExp(`^${home}.*(no space left|disk is full)`));
      else saved++;
      expect({ runs, problems }).toEqual({ runs: saved, problems: [] });
    }
    expect(saved).toBe(2);
    // Both a map's file and the database ran out of room.
    expect(new Set(attempts.map(({ failure }) => failure?.code))).toEqual(
      new Set(['cannot-write', 'store-unusable', undefined]),
    );
  });
});

describe('several writers', () => {
  it('lose nothing in a new store, while another empties the bin of the maps that they share', async () => {
    const store = newStore();
    const start = (mode, name) => promisify(execFile)(process.execPath, [saver, mode, store.home, name]);
    await Promise.all([
      start('churn', 'gone'),
      ...['a', 'b', 'c', 'd'].map((name) => start('some', name)),
      saveAs(store, 'here', snapshot),
    ]);
    expect(await verifyStore(store)).toMatchObject({ runs: 41, problems: [] });
    expect(readdirSync(join(store.home, 'staging'))).toEqual([]);
  });

  it('wait for a lock without stopping their process', async () => {
    const store = newStore();
    await store.check();
    const other = new Sqlite(store.file).exec('BEGIN EXCLUSIVE');
    const saving = saveAs(store, 'patient', snapshot);
    await sleep(300);
    other.exec('COMMIT').close();
    expect((await saving).name).toBe('patient');
  });
});

describe('for NFS', () => {
  it('a database that another program switched to write-ahead logging is switched back', async () => {
    const store = newStore();
    await saveAs(store, 'first', snapshot);
    withDatabase(store, (database) => database.pragma('journal_mode = WAL'));
    const fileFormat = () => readFileSync(store.file)[18];
    expect(fileFormat()).toBe(2);
    await saveAs(store, 'second', snapshot);
    expect(fileFormat()).toBe(1);
    expect(readdirSync(store.home).sort()).toEqual(['objects', 'runs.sqlite', 'staging']);
  });

  it('a mount whose locks stay on one machine is noticed', () => {
    const mounts = [
      '/dev/sda1 / ext4 rw 0 0',
      'nas:/home /home nfs4 rw,vers=4.2,local_lock=none 0 0',
      'nas:/old /home/beam\\040line nfs rw,vers=3,nolock,local_lock=all 0 0',
    ].join('\n');
    const options = ['/home/user', '/home/beam line/x', '/home/beam lines', '/tmp'].map((path) =>
      localLockingOption(path, mounts),
    );
    expect(options).toEqual([undefined, 'nolock', undefined, undefined]);
  });
});
