import { app, dialog, Menu, shell, type BrowserWindow, type MenuItemConstructorOptions as Item } from 'electron';
import { dirname } from 'node:path';
import { commandList, type MenuCommand, type CommandName } from '../contract/commands.ts';
import { tell } from './calls/context.ts';
import { logFile } from './log.ts';
import { installManualMenu, openManual } from './manual/manual-window.ts';
import { preferences, themes } from './preferences.ts';

const separator = { type: 'separator' } as const;
const themeNames = { system: "The &System's", light: '&Light', dark: '&Dark' };

function recentItems(window: BrowserWindow): Item[] {
  const { recent } = preferences.values;
  const items = recent.map(({ name, files }) => ({
    label: `${name} (${dirname(files[0]?.file ?? '')})`.replaceAll('&', '&&'),
    click: () => tell(window, { kind: 'open-recent', files }),
  }));
  const clear = { label: '&Clear the List', enabled: recent.length > 0, click: () => preferences.set({ recent: [] }) };
  return [...items, separator, clear];
}

function themeItems(): Item[] {
  return themes.map((theme) => ({
    id: `${theme}Theme`,
    type: 'radio',
    label: themeNames[theme],
    checked: preferences.values.theme === theme,
    click: () => preferences.set({ theme }),
  }));
}

async function openLog(window: BrowserWindow): Promise<void> {
  const problem = await shell.openPath(logFile);
  if (problem) await dialog.showMessageBox(window, { message: `The log is ${logFile}`, detail: problem });
}

function showAbout(window: BrowserWindow): void {
  const detail = `Calibration of X-ray area detectors\nElectron ${process.versions.electron}\nLog: ${logFile}`;
  void dialog.showMessageBox(window, { title: 'About Fiducial', message: `Fiducial ${app.getVersion()}`, detail });
}

export function installMenu(window: BrowserWindow): void {
  // The page handles these keys itself, since it knows whether a text field has the focus.
  const items = (...commands: CommandName[]): Item[] =>
    commands.map((command) => {
      const { label, keys }: MenuCommand = commandList[command];
      const click = (): void => tell(window, { kind: 'menu', command });
      return { id: command, label, accelerator: keys, registerAccelerator: false, click };
    });
  const menus: Record<string, Item[]> = {
    '&File': [
      ...items('open', 'openFolder', 'openRecipe'),
      { id: 'recent', label: 'Open &Recent', submenu: recentItems(window) },
      ...items('earlierWork', 'openDemo', 'close'),
      separator,
      ...items('saveRun', 'importRuns', 'export', 'saveView'),
      separator,
      { role: 'quit' },
    ],
    '&Edit': [...items('undo', 'redo'), separator, { role: 'cut' }, { role: 'copy' }, { role: 'paste' }],
    '&View': [
      ...items('split', 'profile', 'region'),
      separator,
      { label: '&Theme', submenu: themeItems() },
      { role: 'zoomIn', label: 'Larger Text' },
      { role: 'zoomOut', label: 'Smaller Text' },
      { role: 'resetZoom', label: 'Normal Text' },
      { role: 'togglefullscreen' },
    ],
    '&Go': [
      ...items('series', 'maps', 'mask', 'correct', 'geometry', 'patterns', 'runs'),
      separator,
      ...items('previousFrame', 'nextFrame', 'play'),
    ],
    '&Help': [
      { id: 'manual', label: '&Manual', click: () => openManual(window) },
      ...items('shortcuts'),
      { id: 'openLog', label: 'Open the &Log', click: () => void openLog(window) },
      { label: '&About Fiducial', click: () => showAbout(window) },
    ],
  };
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(Object.entries(menus).map(([label, submenu]) => ({ label, submenu }))),
  );
  installManualMenu();
}
