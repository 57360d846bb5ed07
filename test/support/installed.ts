// An installed `fiducial`, used by an ordinary user with a bare environment.
import { chromium, expect } from '@playwright/test';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, cpSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './paths.ts';

export const nobody = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

/** A new folder that the user may read. */
export function openFolder(): string {
  const folder = scratch();
  chmodSync(folder, 0o755);
  return folder;
}

/** `command` is the launcher, after whatever leads to it. It is started as `account`. */
export function userOf([program, ...words]: string[], account = nobody) {
  const home = openFolder();
  const authority = join(home, 'authority');
  if (existsSync(process.env.XAUTHORITY ?? '')) cpSync(process.env.XAUTHORITY, authority);
  if (nobody.uid) for (const path of [home, authority].filter(existsSync)) chownSync(path, nobody.uid, nobody.gid);
  const options = { ...account, cwd: home, env: { PATH: '/usr/bin:/bin', HOME: home, TMPDIR: home } };
  const fiducial = (...args: string[]) => spawnSync(program, [...words, ...args], { ...options, encoding: 'utf8' });
  const json = (...args: string[]) => {
    const { status, stdout, stderr } = fiducial(...args, '--json');
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const env = { ...options.env, DISPLAY: process.env.DISPLAY, XAUTHORITY: authority };
  const open = (...args: string[]) =>
    spawn(program, [...words, ...args], { ...options, env, stdio: ['ignore', 'ignore', 'pipe'] });
  return { home, fiducial, json, open };
}

type User = ReturnType<typeof userOf>;

/** From frames to a saved run and an export. Gives the demo. */
export function calibrateByCommand({ home, fiducial, json }: User) {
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
  expect(statSync(join(home, 'fit.poni')).uid).toBe(nobody.uid ?? process.getuid());
  return { demo, planted };
}

/** Playwright's own launch turns the sandbox off, and so would hide a fault in it. */
export async function calibrateInWindow({ json, open }: User, { demo, planted }) {
  const child = open('--remote-debugging-port=0', demo.recipe);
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

    const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    const renderer = processInfo.find(({ type }) => type === 'renderer');
    // A second process id means a namespace of its own.
    expect(readFileSync(`/proc/${renderer.id}/status`, 'utf8')).toMatch(/^NSpid:\s+\d+\s+\d+.*^Seccomp:\s+2/ms);
  } finally {
    child.kill();
    await exit;
  }
}
