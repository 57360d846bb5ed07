// The packages, unpacked outside the checkout and used by an ordinary user with a bare environment.
import { chromium, expect, test } from '@playwright/test';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root, scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';

const nobody = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
const hasNamespaces = spawnSync('unshare', ['--user', '--map-root-user', 'true'], nobody).status === 0;
const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: root, encoding: 'utf8' });

/** Names a `fiducial` that is already installed, to try that and build nothing. */
const installed = process.env.FIDUCIAL_INSTALLED;
const launchers = { installed, archive: '', deb: '' };
let [place, deb] = ['', undefined as string | undefined];

test.describe.configure({ mode: 'default', timeout: 600_000 });

test.beforeAll(() => {
  test.setTimeout(600_000);
  place = scratch();
  chmodSync(place, 0o755);
  if (installed) return;
  const made = run(process.execPath, 'build/run.js', 'package', '--fast', scratch()).split('\n');
  const archive = join(place, 'with a space');
  mkdirSync(archive);
  run(
    'tar',
    '--extract',
    '--file',
    made.find((path) => path.endsWith('.tar.gz')),
    '--directory',
    archive,
  );
  launchers.archive = join(archive, readdirSync(archive)[0], 'fiducial');
  deb = made.find((path) => path.endsWith('.deb'));
  if (deb) run('dpkg-deb', '--extract', deb, join(place, 'deb'));
  launchers.deb = join(place, 'deb/usr/bin/fiducial');
});

function userOf(launcher: string, name: string) {
  const home = join(place, name);
  mkdirSync(home);
  const authority = join(home, 'authority');
  if (existsSync(process.env.XAUTHORITY ?? '')) cpSync(process.env.XAUTHORITY, authority);
  if (nobody.uid) for (const path of [home, authority].filter(existsSync)) chownSync(path, nobody.uid, nobody.gid);
  const options = { ...nobody, cwd: home, env: { PATH: '/usr/bin:/bin', HOME: home, TMPDIR: home } };
  const fiducial = (...args: string[]) => spawnSync(launcher, args, { ...options, encoding: 'utf8' });
  const json = (...args: string[]) => {
    const { status, stdout, stderr } = fiducial(...args, '--json');
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const display = { DISPLAY: process.env.DISPLAY, XAUTHORITY: authority };
  return { home, fiducial, json, withDisplay: { ...options, env: { ...options.env, ...display } } };
}

for (const kind of installed ? ['installed'] : ['archive', 'deb']) {
  test(`${kind}: from frames to a saved run and an export, on the command line and in the sandboxed window`, async () => {
    test.skip(kind === 'deb' && !deb, 'There is no dpkg-deb');
    const { home, fiducial, json, withDisplay } = userOf(launchers[kind], `${kind}-home`);
    const { files: demo, planted } = json('demo', '--out', 'demo');
    const { geometry } = json(
      ...['calibrate', demo.powder, '--dark', demo.dark, '--calibrant', planted.calibrant, '--device', 'cpu'],
      ...['--out', 'fit.poni', '--save', 'by command'],
    );
    expect(geometry.distance / planted.geometry.distance).toBeCloseTo(1, 3);
    expect(existsSync(json('export', 'by command', '--format', 'nxmx', '--out', 'nexus').files.geometry)).toBe(true);
    expect(fiducial('runs', 'report', 'by command', '--out', 'report.pdf')).toMatchObject({ status: 0 });
    expect(fiducial()).toMatchObject({ status: 2, stderr: expect.stringContaining('no display') });
    expect(fiducial('calibrat')).toMatchObject({ status: 2, stderr: expect.stringContaining('unknown command') });

    // Playwright's own launch turns the sandbox off, and so would hide a fault in it.
    test.skip(!installed && !hasNamespaces, 'This system gives ordinary users no user namespaces');
    const args = ['--remote-debugging-port=0', demo.recipe];
    const child = spawn(launchers[kind], args, { ...withDisplay, stdio: ['ignore', 'ignore', 'pipe'] });
    const exit = once(child, 'exit');
    try {
      let log = '';
      child.stderr.on('data', (text) => (log += text));
      await expect.poll(() => log).toMatch(/ws:\/\/\S+\n/);
      const browser = await chromium.connectOverCDP(/ws:\/\/\S+/.exec(log)[0]);
      await expect.poll(() => browser.contexts()[0].pages()).toHaveLength(1);
      const [page] = browser.contexts()[0].pages();
      const button = (name: string) => page.getByRole('button', { name, exact: true });
      await expect(page.getByRole('application', { name: 'Image' })).toHaveAttribute('aria-busy', 'false');
      await page.getByRole('navigation').getByRole('button', { name: 'Geometry' }).click();
      await page.getByRole('combobox', { name: 'Calibrant' }).selectOption(planted.calibrant);
      await button('Calibrate').click();
      await expect(page.getByRole('region', { name: 'Parameters' })).toContainText(/(110\.0|109\.9)\d*\s*±/);
      await button('Export').click();
      await expect(button('Export for pyFAI…')).toBeEnabled();
      await page.keyboard.press('Escape');
      await button('Save run').click();
      await page.getByRole('dialog').getByRole('textbox', { name: 'Name' }).fill('by window');
      await page.keyboard.press('Enter');
      await expect.poll(() => json('runs', 'list').runs.map(({ name }) => name)).toContain('by window');
      expect(statSync(join(home, 'fit.poni')).uid).toBe(nobody.uid ?? process.getuid());

      const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
      const renderer = processInfo.find(({ type }) => type === 'renderer');
      // A second process id means a namespace of its own.
      expect(readFileSync(`/proc/${renderer.id}/status`, 'utf8')).toMatch(/^NSpid:\s+\d+\s+\d+.*^Seccomp:\s+2/ms);
    } finally {
      child.kill();
      await exit;
    }
  });
}

test('15: every codec gives the same values with no plugin path, and an unknown filter is named by number', () => {
  const { home, fiducial, json } = userOf(installed ?? launchers.archive, 'codecs');
  const { unknown, ...known } = python('oracle/codec_ramps.py', 'write', home);
  const correct = (file: string) => ['correct', file, '--int32', '--device', 'cpu', '--out', `${file}.out.h5`];
  const results = Object.values<string>(known).map((file) => json(...correct(file)) && `${file}.out.h5`);
  expect(python('oracle/codec_ramps.py', 'check', ...results)).toEqual(Array(6).fill(true));
  expect(fiducial(...correct(unknown))).toMatchObject({ status: 2, stderr: expect.stringContaining('40123') });
});

test('the archive carries its libraries and states its glibc, and the .deb declares what it needs', () => {
  test.skip(installed !== undefined);
  const folder = join(launchers.archive, '..');
  const fromOutside = run('ldd', join(folder, 'resources/app/out/native/fiducial.node'))
    .split('\n')
    .filter((line) => line.includes('=>') && !line.includes(folder))
    .map((line) => line.trim().split('.')[0]);
  expect(['libc', 'libm', 'libdl', 'librt', 'libpthread', 'libgcc_s', 'libstdc++']).toEqual(
    expect.arrayContaining(fromOutside),
  );
  const [, glibc] = /^Oldest glibc: (2\.\d+)$/m.exec(readFileSync(join(folder, 'README.txt'), 'utf8'));

  test.skip(!deb, 'There is no dpkg-deb');
  const depends = run('dpkg-deb', '--field', deb, 'Depends').trim().split(', ');
  expect(depends).toContain(`libc6 (>= ${glibc})`);
  const isInstalled = (name: string) => spawnSync('dpkg', ['--status', name.split(' ')[0]]).status === 0;
  expect(depends.filter((choices) => !choices.split(' | ').some(isInstalled))).toEqual([]);
  const contents = run('dpkg-deb', '--contents', deb);
  expect(contents).toMatch(/^-rwsr-xr-x root\/root .*\/chrome-sandbox$/m);
  expect(contents).toContain('./usr/share/icons/hicolor/scalable/apps/fiducial.svg');
  expect(contents).toContain('./usr/share/applications/fiducial.desktop');
});
