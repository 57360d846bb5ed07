import { expect, test } from '@playwright/test';
import { once } from 'node:events';
import { createServer } from 'node:http';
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
      codes: [(await calls.openRun('1 OR 1')).failure.code, (await calls.measureRegion({})).failure.code],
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

  // On the page's own port, the engine checks the input, and hangs up on any call but the direct ones.
  const replies = await page.evaluate(async () => {
    const { port1, port2 } = new MessageChannel();
    postMessage('fiducial-line', '/', [port2]);
    const ask = (message) =>
      new Promise((done) => {
        port1.onmessage = ({ data }) => done(data.reply.failure.code);
        port1.addEventListener('close', () => done('closed'));
        port1.postMessage(message);
      });
    return [await ask({ id: 1, name: 'renderView', input: {} }), await ask({ id: 2, name: 'listDevices' })];
  });
  expect(replies).toEqual(['bad-option', 'closed']);
  await expect(page.getByRole('alert')).toHaveCount(0);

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
