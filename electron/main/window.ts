import { app, BrowserWindow, nativeTheme } from 'electron';
import { join } from 'node:path';
import { callsSwitch } from '../contract/bridge.ts';
import { windowCallNames } from '../contract/calls.ts';
import { fiducialHome } from '../core/runs/home.ts';
import { installMenu } from './menu.ts';
import { pageUrl, restrictApplication, restrictSession } from './security.ts';
import { tell } from './calls/context.ts';
import { serveWindow } from './window-calls.ts';

async function openWindow(): Promise<void> {
  restrictSession();
  const window = new BrowserWindow({
    title: 'Fiducial',
    width: 1440,
    height: 900,
    minWidth: 1000,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14181f' : '#f4f5f7',
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/preload.cjs'),
      additionalArguments: [callsSwitch + windowCallNames.join(',')],
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  installMenu((command) => {
    tell(window, { kind: 'menu', command });
  });
  serveWindow(window);
  await window.loadURL(pageUrl);
}

app.setPath('userData', join(fiducialHome(), 'window'));
// The picture is a plain 2D canvas, and a broken graphics driver must not keep the window from opening.
app.disableHardwareAcceleration();
restrictApplication();
app.on('window-all-closed', () => {
  app.quit();
});
void app.whenReady().then(openWindow);
