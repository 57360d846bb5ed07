// The packages, unpacked outside the checkout and used by an ordinary user with a bare environment.
import { expect, test } from '@playwright/test';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireOldestSystem } from '../../build/package/libraries.ts';
import { toolchain } from '../../build/setup/toolchain.ts';
import { calibrateByCommand, calibrateInWindow, nobody, openFolder, userOf } from '../support/installed.ts';
import { root, scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';

const hasNamespaces = spawnSync('unshare', ['--user', '--map-root-user', 'true'], nobody).status === 0;
const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: root, encoding: 'utf8' });

/** Names a `fiducial` that is already installed, to try that and build nothing. */
const installed = process.env.FIDUCIAL_INSTALLED;
const launchers = { installed, archive: '', deb: '' };
let [folder, deb] = ['', ''];

test.describe.configure({ mode: 'default', timeout: 600_000 });
test.skip(!installed && !existsSync(toolchain), 'Packages need micromamba or conda');

test.beforeAll(() => {
  test.setTimeout(600_000);
  if (installed) return;
  const place = openFolder();
  const made = run(process.execPath, 'build/run.js', 'package', '--fast', '--only=archive,deb', scratch()).split('\n');
  const [archive, unpacked] = [made.find((path) => path.endsWith('.tar.gz')), join(place, 'with a space')];
  mkdirSync(unpacked);
  run('tar', '--extract', '--file', archive, '--directory', unpacked);
  folder = join(unpacked, readdirSync(unpacked)[0]);
  launchers.archive = join(folder, 'fiducial');
  deb = made.find((path) => path.endsWith('.deb'));
  run('dpkg-deb', '--extract', deb, join(place, 'deb'));
  launchers.deb = join(place, 'deb/usr/bin/fiducial');
});

for (const kind of installed ? ['installed'] : ['archive', 'deb']) {
  test(`${kind}: from frames to a saved run and an export, on the command line and in the sandboxed window`, async () => {
    const user = userOf([launchers[kind]]);
    const demo = calibrateByCommand(user);
    test.skip(!installed && !hasNamespaces, 'This system gives ordinary users no user namespaces');
    await calibrateInWindow(user, demo);
  });
}

test('every codec gives the same values with no plugin path, and an unknown filter is named by number', () => {
  const { home, fiducial, json } = userOf([installed ?? launchers.archive]);
  const { unknown, ...known } = python('oracle/codec_ramps.py', 'write', home);
  const correct = (file: string) => ['correct', file, '--int32', '--device', 'cpu', '--out', `${file}.out.h5`];
  const results = Object.values<string>(known).map((file) => json(...correct(file)) && `${file}.out.h5`);
  expect(python('oracle/codec_ramps.py', 'check', ...results)).toEqual(Array(6).fill(true));
  expect(fiducial(...correct(unknown))).toMatchObject({ status: 2, stderr: expect.stringContaining('40123') });
});

test.describe('what is packed', () => {
  test.skip(installed !== undefined);

  test("the runtime is Node.js with none of the window's libraries, and takes no options from the environment", () => {
    const standIns = readdirSync(join(folder, 'stand-ins')).map((name) => join(folder, 'stand-ins', name));
    const env = { LD_LIBRARY_PATH: standIns.join(':'), ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '--require=absent' };
    const script = "fs.readFileSync('/proc/self/maps', 'utf8')";
    const maps = execFileSync(join(folder, 'fiducial-runtime'), ['--print', script], { env, encoding: 'utf8' });
    expect(maps).toContain('stand-ins/libgtk-3.so.0/');
    const outside = maps.split('\n').filter((line) => line.includes('.so') && !line.includes(folder));
    expect(outside.filter((line) => !/\/(ld-|lib(c|m|dl|pthread|gcc_s)[.-])/.test(line))).toEqual([]);
  });

  test('the archive carries the libraries that it uses, and no others', () => {
    const native = join(folder, 'resources/app/out/native');
    const loaded = [...run('ldd', join(native, 'fiducial.node')).matchAll(/(\S+) => (.*)/g)];
    const [inside, outside] = [true, false].map((isCarried) =>
      loaded.filter(([, , path]) => path.startsWith(folder) === isCarried).map(([, name]) => name),
    );
    expect(readdirSync(join(native, 'lib')).sort()).toEqual(inside.sort());
    expect(inside.filter((name) => /aws|crypto/.test(name))).toEqual([]);
    expect(outside.filter((name) => !/^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\./.test(name))).toEqual([]);
    expect(readFileSync(join(folder, 'README.txt'), 'utf8')).toContain('Oldest glibc: 2.28\n');
  });

  test('a binary for a newer glibc is refused', () => {
    const prebuilt = join(root, 'node_modules/better-sqlite3/prebuilds/linux-x64.node');
    expect(() => requireOldestSystem([prebuilt])).toThrow(/linux-x64.node needs .*GLIBC_2\.34/);
  });

  test('the .deb declares what it needs, and has what a desktop looks for', () => {
    const depends = run('dpkg-deb', '--field', deb, 'Depends').trim().split(', ');
    expect(depends).toContain('libc6 (>= 2.28)');
    const isInstalled = (name: string) => spawnSync('dpkg', ['--status', name.split(' ')[0]]).status === 0;
    expect(depends.filter((choices) => !choices.split(' | ').some(isInstalled))).toEqual([]);
    const contents = run('dpkg-deb', '--contents', deb);
    expect(contents).toMatch(/^-rwsr-xr-x root\/root .*\/chrome-sandbox$/m);
    for (const file of [
      'icons/hicolor/scalable/apps/fiducial.svg',
      'applications/fiducial.desktop',
      'mime/packages/fiducial.xml',
      'man/man1/fiducial.1.gz',
      'bash-completion/completions/fiducial',
      'metainfo/org.fiducial.Fiducial.metainfo.xml',
    ]) {
      expect(contents).toContain(`./usr/share/${file}`);
    }
  });
});
