// What a desktop, a shell and `man` look for under /usr/share.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../setup/shell.ts';

export function writeSharedFiles(folder: string): void {
  const here = (name: string): Buffer => readFileSync(join(import.meta.dirname, name));
  const files = {
    'applications/fiducial.desktop': here('fiducial.desktop'),
    'icons/hicolor/scalable/apps/fiducial.svg': readFileSync(join(root, 'resources/icon.svg')),
    'metainfo/org.fiducial.Fiducial.metainfo.xml': here('metainfo.xml'),
    'mime/packages/fiducial.xml': here('media-types.xml'),
  };
  for (const [name, content] of Object.entries(files)) {
    const file = join(folder, 'share', name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}
