// What a desktop, a shell and `man` look for under /usr/share.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { root } from '../setup/shell.ts';

export function writeSharedFiles(folder: string): void {
  const here = (name: string): Buffer => readFileSync(join(import.meta.dirname, name));
  const printed = (...words: string[]): Buffer => execFileSync(join(folder, 'fiducial'), words);
  const zsh = printed('completion', 'zsh');
  const files = {
    'man/man1/fiducial.1.gz': gzipSync(printed('manual-page')),
    'bash-completion/completions/fiducial': printed('completion', 'bash'),
    'fish/vendor_completions.d/fiducial.fish': printed('completion', 'fish'),
    // Red Hat's zsh looks in the first, and Debian's in the second.
    'zsh/site-functions/_fiducial': zsh,
    'zsh/vendor-completions/_fiducial': zsh,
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
