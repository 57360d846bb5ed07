import { dialog, type BrowserWindow, type FileFilter } from 'electron';
import { dirname, join } from 'node:path';
import type { FilePurpose } from '../contract/calls/desktop.ts';

const images: FileFilter = { name: 'TIFF and HDF5', extensions: ['tif', 'tiff', 'h5', 'hdf', 'hdf5', 'nxs', 'mask'] };
const anything: FileFilter = { name: 'All files', extensions: ['*'] };

const purposes: Record<FilePurpose, Electron.OpenDialogOptions> = {
  series: { title: 'Open frames', filters: [images, anything], properties: ['openFile', 'multiSelections'] },
  folder: { title: 'Open a folder of frames', properties: ['openDirectory'] },
  dark: { title: 'Choose a dark', filters: [images, anything] },
  flat: { title: 'Choose a flat', filters: [images, anything] },
  variance: { title: 'Choose a variance map', filters: [images, anything] },
  mask: { title: 'Choose a mask (nonzero is bad)', filters: [images, anything] },
  poni: { title: 'Choose a PONI file', filters: [{ name: 'PONI', extensions: ['poni'] }, anything] },
  recipe: { title: 'Open a recipe', filters: [{ name: 'Recipes', extensions: ['json'] }, anything] },
};

/** The system's dialogs. Each starts in the folder where the last one ended. */
export class Dialogs {
  private folder = process.cwd();

  constructor(private readonly window: BrowserWindow) {}

  chooseFiles(purpose: FilePurpose): Promise<string[]> {
    return this.open({ properties: ['openFile'], ...purposes[purpose] });
  }

  async chooseExportFolder(): Promise<string | undefined> {
    const properties = ['openDirectory', 'createDirectory'] as const;
    return (await this.open({ title: 'Export into a folder', buttonLabel: 'Export', properties: [...properties] }))[0];
  }

  async chooseName(title: string, suggestion: string, filters: FileFilter[]): Promise<string | undefined> {
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, {
      title,
      defaultPath: join(this.folder, suggestion),
      filters,
      properties: ['showOverwriteConfirmation'],
    });
    return canceled ? undefined : filePath;
  }

  async confirmReplacing(detail: string): Promise<boolean> {
    const { response } = await dialog.showMessageBox(this.window, {
      type: 'warning',
      message: 'Replace the files in this folder?',
      detail,
      buttons: ['Cancel', 'Replace'],
      defaultId: 0,
      cancelId: 0,
    });
    return response === 1;
  }

  private async open(options: Electron.OpenDialogOptions): Promise<string[]> {
    const { canceled, filePaths } = await dialog.showOpenDialog(this.window, { defaultPath: this.folder, ...options });
    if (canceled || !filePaths[0]) return [];
    this.folder = dirname(filePaths[0]);
    return filePaths;
  }
}
