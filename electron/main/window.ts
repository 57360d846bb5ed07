import { app, BrowserWindow, dialog, nativeTheme } from 'electron';
import { join } from 'node:path';
import { callsSwitch } from '../contract/bridge.ts';
import { windowCallNames } from '../contract/calls.ts';
import { removeLeftovers } from '../core/base/files/partial-files.ts';
import { fiducialHome } from '../core/base/home.ts';
import { site } from '../core/site/site-file.ts';
import { storeFolder } from '../core/site/store-place.ts';
import { toFailure } from '../model/errors.ts';
import { log, logErrors, logFile } from './log.ts';
import { installMenu } from './menu.ts';
import { preferences } from './preferences.ts';
import { pageUrl, restrictApplication, restrictSession } from './security.ts';
import { serveWindow } from './window-calls.ts';

/** A page that crashes again this soon would only do so for ever. */
const shortestLifeMs = 10_000;

/** Logs what the page says, and loads it again after a crash. It then restores the work. */
function watchPage({ webContents }: BrowserWindow): void {
  let lastCrash = -Infinity;
  webContents.on('console-message', ({ level, message }) => log(`window ${level}`, message));
  webContents.on('render-process-gone', (_event, { reason, exitCode }) => {
    log('error', `The page ended: ${reason}, code ${exitCode}.`);
    if (reason === 'clean-exit') return;
    if (Date.now() - lastCrash > shortestLifeMs) setImmediate(() => void webContents.loadURL(pageUrl));
    else dialog.showErrorBox('Fiducial keeps crashing', `Start it again. ${logFile} says what happened.`);
    lastCrash = Date.now();
  });
}

/** Without its site file, the window would save runs where no colleague finds them. */
async function followsSite(): Promise<boolean> {
  try {
    site();
    // An engine that is started again must come to the same store.
    process.env.FIDUCIAL_STORE = storeFolder();
    return true;
  } catch (error) {
    const { message } = toFailure(error);
    console.error(message);
    const { response } = await dialog.showMessageBox({
      ...{ type: 'error', title: 'Fiducial', message: 'The site file has a fault' },
      detail: `${message}\n\nWithout it, runs go into your own store, and the site's settings are not offered.`,
      ...{ buttons: ['Quit', 'Go On Without It'], defaultId: 0, cancelId: 0 },
    });
    if (response === 0) return false;
    process.env.FIDUCIAL_SITE_FILE = '';
    return true;
  }
}

async function openWindow(): Promise<void> {
  if (!(await followsSite())) return app.exit(2);
  nativeTheme.themeSource = preferences.values.theme;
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
  const followPreferences = (): void => {
    nativeTheme.themeSource = preferences.values.theme;
    installMenu(window);
  };
  preferences.on('change', followPreferences);
  followPreferences();
  watchPage(window);
  serveWindow(window);
  await window.loadURL(pageUrl);
}

logErrors();
removeLeftovers(fiducialHome());
log('start', `Fiducial ${app.getVersion()}, Electron ${process.versions.electron}`);
app.on('child-process-gone', (_event, { name, type, reason, exitCode }) => {
  log('error', `${name ?? type} ended: ${reason}, code ${exitCode}.`);
});
app.setPath('userData', join(fiducialHome(), 'window'));
// The picture is a plain 2D canvas, and a broken graphics driver must not keep the window from opening.
app.disableHardwareAcceleration();
restrictApplication();
app.on('window-all-closed', () => {
  app.quit();
});
void app.whenReady().then(openWindow);
