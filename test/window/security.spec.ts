import { chromium, expect, test } from '@playwright/test';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { imageFile } from '../support/fixtures.ts';
import { root, scratch } from '../support/paths.ts';
import { launch } from '../support/window.ts';

test('the page has no Node.js, network, navigation or inline script, and its messages are validated', async () => {
  let requests = 0;
  const server = createServer((_request, response) => (requests++, response.end())).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const { app, inMain, page, button } = await launch();
  await expect(button('Open the demo')).toBeVisible();

  const seen = await page.evaluate(async (address) => {
    const script = Object.assign(document.createElement('script'), { textContent: 'window.ran = true' });
    document.body.append(script);
    const { calls } = window.fiducial;
    return {
      node: [typeof require, typeof process],
      inlineScriptRan: 'ran' in window,
      fetched: await fetch(address).then(
        () => true,
        () => false,
      ),
      opened: window.open(address),
      codes: [(await calls.openRun('1 OR 1')).failure.code, (await calls.renderView({})).failure.code],
      writers: Object.keys(calls).filter((name) => name.startsWith('write')),
    };
  }, url);
  expect(seen).toEqual({
    node: ['undefined', 'undefined'],
    inlineScriptRan: false,
    fetched: false,
    opened: null,
    codes: ['bad-option', 'bad-option'],
    writers: [],
  });

  // The session refuses the network by itself, whatever the page's policy says.
  const sessionFetch = ({ session }, address) => session.defaultSession.fetch(address).then(() => 'fetched', String);
  expect(await inMain(sessionFetch, url)).toMatch(/BLOCKED/);

  const wasPrevented = inMain(({ BrowserWindow }, address) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    return new Promise((done) => {
      webContents.once('will-frame-navigate', (event) => done(event.defaultPrevented));
      webContents.executeJavaScript(`location.href = ${JSON.stringify(address)}`);
    });
  }, url);
  expect([await wasPrevented, page.url(), requests]).toEqual([true, 'app://fiducial/index.html', 0]);
  await app.close();
  server.close();
});

// Playwright's own launch turns the sandbox off, and so would hide a fault in it.
test("starts for an ordinary user with Chromium's sandbox on", async () => {
  const nobody = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const hasNamespaces = spawnSync('unshare', ['--user', '--map-root-user', 'true'], nobody).status === 0;
  test.skip(!hasNamespaces, 'This system gives ordinary users no user namespaces');

  // The packaged folder, because that user may have no way into the checkout.
  const copy = scratch();
  chmodSync(copy, 0o755);
  execFileSync(process.execPath, ['build/run.js', 'package', copy], { cwd: root });
  const frames = imageFile('uint16', [4, 5], () => 3, join(copy, 'frames.h5'));
  const home = join(copy, 'home');
  mkdirSync(home);
  const authority = join(home, 'authority');
  if (existsSync(process.env.XAUTHORITY ?? '')) cpSync(process.env.XAUTHORITY, authority);
  if (nobody.uid) for (const path of [home, authority].filter(existsSync)) chownSync(path, nobody.uid, nobody.gid);

  const env = { PATH: process.env.PATH, DISPLAY: process.env.DISPLAY, XAUTHORITY: authority, HOME: home, TMPDIR: home };
  const child = spawn(join(copy, 'linux-unpacked/fiducial'), ['--remote-debugging-port=0', frames], {
    ...nobody,
    cwd: copy,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exit = once(child, 'exit');
  try {
    let log = '';
    child.stderr.on('data', (text) => (log += text));
    await expect.poll(() => log).toMatch(/ws:\/\/\S+\n/);
    const browser = await chromium.connectOverCDP(/ws:\/\/\S+/.exec(log)[0]);
    await expect.poll(() => browser.contexts()[0].pages()).toHaveLength(1);
    await expect(browser.contexts()[0].pages()[0].getByText('3 to 3 ADU')).toBeVisible();

    const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    const renderer = processInfo.find(({ type }) => type === 'renderer');
    // A second process id means a namespace of its own.
    expect(readFileSync(`/proc/${renderer.id}/status`, 'utf8')).toMatch(/^NSpid:\s+\d+\s+\d+.*^Seccomp:\s+2/ms);
  } finally {
    child.kill();
    await exit;
  }
});
