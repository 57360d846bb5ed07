import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../setup/shell.ts';

/** Lays the application out in `tree` as the .deb and the .rpm install it, for as long as `use` takes. */
export function withSystemTree(folder: string, tree: string, use: () => void): void {
  rmSync(tree, { recursive: true, force: true });
  try {
    for (const path of ['opt', 'usr/bin']) mkdirSync(join(tree, path), { recursive: true });
    execute('cp', ['--archive', folder, join(tree, 'opt/fiducial')]);
    execute('cp', ['--archive', join(folder, 'share'), join(tree, 'usr/share')]);
    symlinkSync('../../opt/fiducial/fiducial', join(tree, 'usr/bin/fiducial'));
    execute('chmod', ['-R', 'u=rwX,go=rX', tree]);
    // Where ordinary users get no user namespaces, the sandbox starts only through this helper.
    chmodSync(join(tree, 'opt/fiducial/chrome-sandbox'), 0o4755);
    use();
  } finally {
    rmSync(tree, { recursive: true, force: true });
  }
}
