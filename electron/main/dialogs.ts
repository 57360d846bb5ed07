import { dialog, type BrowserWindow, type FileFilter } from 'electron';
import { dirname, join } from 'node:path';
import type { FileQuestion } from '../contract/calls/desktop.ts';
import { withLostLetters } from '../core/base/files/on-disk.ts';
import { imageExtensions } from '../model/image-extensions.ts';

/** `besides` are endings that are offered together with those of images. */
type Purpose = Exclude<FileQuestion, string> & { besides?: string[] };

const purposes: Record<Extract<FileQuestion, string>, Purpose> = {
  series: { title: 'Open frames', multiple: true },
  folder: { title: 'Open a folder of frames', folder: true },
  dark: { title: 'Choose a dark' },
  flat: { title: 'Choose a flat' },
  variance: { title: 'Choose a variance map' },
  mask: { title: 'Choose a mask', besides: ['immask', 'phil', 'expt', 'INP'] },
  poni: {
    title: 'Choose a geometry',
    extensions: ['poni', 'nxs', 'h5', 'geom', 'expt', 'yml', 'yaml', 'json', 'imctrl', 'par', 'INP', 'txt'],
  },
  recipe: { title: 'Open a recipe', extensions: ['json'] },
};

/** The system's dialogs. Each starts in the folder where the last one ended. */
export class Dialogs {
  private folder = process.cwd();

  constructor(private readonly window: BrowserWindow) {}

  chooseFiles(question: FileQuestion): Promise<string[]> {
    const asked: Purpose = typeof question === 'string' ? purposes[question] : question;
    const { title, extensions, besides = [], multiple, folder } = asked;
    if (folder) return this.open({ title, properties: ['openDirectory'] });
    const filters = [
      {
        name: extensions?.join(', ').toUpperCase() ?? 'Images',
        extensions: extensions ?? [...imageExtensions, ...besides],
      },
      { name: 'All files', extensions: ['*'] },
    ];
    return this.open({ title, filters, properties: multiple ? ['openFile', 'multiSelections'] : ['openFile'] });
  }

  /** A folder to write into. */
  async chooseFolder(title: string): Promise<string | undefined> {
    return (await this.open({ title, properties: ['openDirectory', 'createDirectory'] }))[0];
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
    if (canceled) return undefined;
    this.folder = dirname(filePath);
    return filePath;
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
    return filePaths.map(withLostLetters);
  }
}
