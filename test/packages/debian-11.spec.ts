// The packages in out/package, installed by their own tools on a system with glibc 2.31.
import { expect, test } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { calibrateByCommand, calibrateInWindow, nobody, openFolder, userOf } from '../support/installed.ts';
import { root } from '../support/paths.ts';

const { version } = manifest;
const enter = join(import.meta.dirname, 'enter.sh');
const bare = join(root, 'out/deps/debian-11');
const packaged = (name: string) => join(root, 'out/package', name);
const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: '/', encoding: 'utf8' });
const userIn = (system: string, launcher: string) => userOf([enter, system, String(nobody.uid), launcher], {});
const asRoot = (...command: string[]) => run(enter, desktop, '0', 'env', 'DEBIAN_FRONTEND=noninteractive', ...command);

let [desktop, archive] = ['', ''];

// Each package takes the place of the one before it, and finds the libraries that apt installed for the .deb.
test.describe.configure({ mode: 'serial' });

test.beforeAll(() => {
  const place = openFolder();
  run('tar', '--extract', '--file', packaged(`fiducial-${version}-linux-x86_64.tar.gz`), '--directory', place);
  archive = join(place, `fiducial-${version}`, 'fiducial');
  desktop = join(place, 'desktop');
  run('cp', '--archive', bare, desktop);
});

async function useBoth(launcher: string) {
  const user = userIn(desktop, launcher);
  await calibrateInWindow(user, calibrateByCommand(user));
}

test('the commands run with no GTK, X or sound library, and the window says what it lacks', async () => {
  expect(run(enter, bare, '0', '/sbin/ldconfig', '-p')).not.toMatch(/libgtk|libX11|libasound/);
  const user = userIn(bare, archive);
  calibrateByCommand(user);
  expect((await user.open().stderr.toArray()).join('')).toMatch(/lacks:.* libgtk-3\.so\.0/);
  run('env', '--chdir', join(archive, '..'), 'sha256sum', '--check', '--quiet', 'SHA256SUMS');
});

test('the .deb brings all that it needs', async () => {
  const deb = join(openFolder(), 'fiducial.deb');
  cpSync(packaged(`fiducial_${version}_amd64.deb`), deb);
  asRoot(
    'apt-get',
    'install',
    '--yes',
    '-qq',
    '--option=Dpkg::Options::=--force-unsafe-io',
    '--no-install-recommends',
    deb,
  );
  expect(asRoot('dpkg', '--verify', 'fiducial')).toBe('');
  expect(asRoot('cat', '/usr/share/mime/globs2')).toContain('image/x-cbf:*.cbf');
  await useBoth('/usr/bin/fiducial');
  asRoot('dpkg', '--purge', 'fiducial');
  expect(existsSync(join(desktop, 'opt/fiducial'))).toBe(false);
});

test('the archive needs no root', () => useBoth(archive));

test('the .rpm asks for libraries by name, and rpm installs it', async () => {
  const rpm = packaged(`fiducial-${version}-1.x86_64.rpm`);
  const required = run('rpm', '--query', '--requires', '--package', rpm).trim().split('\n');
  expect(required).toEqual(expect.arrayContaining(['libc.so.6(GLIBC_2.28)(64bit)', 'libgtk-3.so.0()(64bit)']));
  // This system's libraries are not in rpm's database, so they are looked for here.
  const present = asRoot('/sbin/ldconfig', '-p');
  const names = required.filter((name) => !/^(rpmlib|\/bin\/sh)/.test(name)).map((name) => name.split('(')[0]);
  expect(names.filter((name) => !present.includes(`\t${name} `))).toEqual([]);
  run('rpm', '--root', desktop, '--install', '--nodeps', rpm);
  expect(run('rpm', '--root', desktop, '--verify', '--nodeps', 'fiducial')).toBe('');
  await useBoth('/usr/bin/fiducial');
});
