import { app, BrowserWindow, Menu, nativeTheme, session, shell, type Session } from 'electron';
import { dirname, join } from 'node:path';
import { confine } from '../security.ts';
import { firstPage, manualOrigin, serveManual } from './pages.ts';

let manual: BrowserWindow | undefined;
let ownSession: Session | undefined;

/** It has no preload script and a session of its own, and so reaches neither the work nor the window's calls. */
function manualSession(): Session {
  if (ownSession) return ownSession;
  const folder = join(app.isPackaged ? dirname(process.execPath) : app.getAppPath(), 'docs');
  ownSession = session.fromPartition('manual');
  confine(ownSession, manualOrigin, ({ url }) => serveManual(folder, url), { followsLinks: true });
  return ownSession;
}

/** Setting the application's menu gives that to every window, so this follows it. */
export function installManualMenu(): void {
  if (!manual) return;
  const { webContents } = manual;
  const { navigationHistory } = webContents;
  const menu = Menu.buildFromTemplate([
    { label: '&File', submenu: [{ role: 'close' }] },
    { label: '&Edit', submenu: [{ role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }] },
    { label: '&View', submenu: [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' }] },
    {
      label: '&Go',
      submenu: [
        { label: '&Back', accelerator: 'Alt+Left', click: () => navigationHistory.goBack() },
        { label: '&Forward', accelerator: 'Alt+Right', click: () => navigationHistory.goForward() },
        { label: '&Contents', accelerator: 'Alt+Home', click: () => void webContents.loadURL(firstPage) },
      ],
    },
  ]);
  manual.setMenu(menu);
}

/** There is one at most, which closes with `owner`. */
export function openManual(owner: BrowserWindow): void {
  if (manual) return manual.show();
  const window = new BrowserWindow({
    ...{ title: 'Fiducial', width: 980, height: 860, minWidth: 480, minHeight: 320 },
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1a1f28' : '#ffffff',
    webPreferences: { session: manualSession(), sandbox: true, contextIsolation: true, spellcheck: false },
  });
  manual = window;
  const close = (): void => window.close();
  owner.once('closed', close);
  window.once('closed', () => {
    manual = undefined;
    owner.off('closed', close);
  });
  // The window itself never goes there.
  window.webContents.on('will-frame-navigate', ({ url }) => {
    if (url.startsWith('https://')) shell.openExternal(url).catch(console.error);
  });
  installManualMenu();
  window.loadURL(firstPage).catch(console.error);
}
