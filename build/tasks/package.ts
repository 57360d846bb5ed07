import { build, Platform } from 'electron-builder';
import { dirname } from 'node:path';
import { electron } from '../setup/electron-runtime.ts';
import { root } from '../setup/shell.ts';
import { run as setUp } from './setup.ts';

/** The application as one folder that runs outside the checkout, made with no download. */
export async function run([output = 'out/package']: string[]): Promise<void> {
  setUp();
  await build({
    projectDir: root,
    targets: Platform.LINUX.createTarget('dir'),
    publish: 'never',
    config: {
      appId: 'fiducial',
      directories: { output },
      electronDist: dirname(electron),
      npmRebuild: false,
      // The native module finds its libraries beside it, which it cannot do inside an archive.
      asar: false,
      files: ['out/{main,preload,renderer,native}/**'],
    },
  });
}
