import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand } from '../contract/calls/desktop.ts';

export function installMenu(onCommand: (command: MenuCommand) => void): void {
  // The page handles these keys itself, since it knows whether a text field has the focus.
  const item = (label: string, command: MenuCommand, accelerator?: string): MenuItemConstructorOptions => ({
    id: command,
    label,
    accelerator,
    registerAccelerator: false,
    click: () => {
      onCommand(command);
    },
  });
  const separator = { type: 'separator' } as const;
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      {
        label: '&File',
        submenu: [
          item('&Open Frames…', 'open', 'Ctrl+O'),
          item('Open a &Folder…', 'openFolder'),
          item('Open a &Recipe…', 'openRecipe'),
          item('Open the &Demo', 'openDemo'),
          separator,
          item('&Save Run…', 'saveRun', 'Ctrl+S'),
          item('&Export…', 'export', 'Ctrl+E'),
          separator,
          { role: 'quit' },
        ],
      },
      {
        label: '&Edit',
        submenu: [
          item('&Undo', 'undo', 'Ctrl+Z'),
          item('&Redo', 'redo', 'Ctrl+Shift+Z'),
          separator,
          { role: 'cut' },
          { role: 'copy' },
          { role: 'paste' },
        ],
      },
      {
        label: '&View',
        submenu: [
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          { role: 'resetZoom' },
          separator,
          { role: 'togglefullscreen' },
        ],
      },
    ]),
  );
}
