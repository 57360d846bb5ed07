import { build, Platform } from 'electron-builder';
import { copyFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { electron } from '../setup/electron-runtime.ts';
import { execute, root } from '../setup/shell.ts';
import { carryLibraries, filesUnder, requirementsOf, type Requirements } from './libraries.ts';
import { writeNotices } from './notices.ts';

export interface Application {
  folder: string;
  requirements: Requirements;
}

function readme({ glibc, glibcxx, libraries }: Requirements): string {
  return `Fiducial ${manifest.version}: ${manifest.description}

  ./fiducial                  opens the window
  ./fiducial window FILE...   opens frames in it
  ./fiducial --help           lists the commands, which need no display

It runs from this folder without root. To have it on the PATH:

  ln -s "$PWD/fiducial" ~/.local/bin/

Oldest glibc: ${glibc}
Oldest libstdc++: GLIBCXX_${glibcxx}

HDF5, libtiff, Nettle and the codecs are carried. The window and the commands take these from the system, and
any desktop has them (GTK 3, NSS, ALSA and GBM bring the rest):

${libraries.map((name) => `  ${name}\n`).join('')}
A GPU needs its OpenCL driver and libOpenCL.so.1. The manual is in docs/.
`;
}

/** The application as one folder that runs anywhere. Both packages hold this folder. */
export async function makeFolder(output: string): Promise<Application> {
  let folder = '';
  await build({
    projectDir: root,
    // electron-builder's own deb and tar.gz targets download their tools.
    targets: Platform.LINUX.createTarget('dir'),
    publish: 'never',
    config: {
      appId: 'fiducial',
      executableName: 'fiducial-runtime',
      extraMetadata: { desktopName: 'fiducial.desktop' },
      directories: { output },
      electronDist: dirname(electron),
      npmRebuild: false,
      // The native module finds its libraries beside it, which it cannot do inside an archive.
      asar: false,
      files: [
        'out/{main,preload,renderer,native}/**',
        '!node_modules/better-sqlite3/{deps,src}/**',
        '!node_modules/dejavu-fonts-ttf/ttf/!(DejaVuSans.ttf|DejaVuSans-Bold.ttf)',
        `!node_modules/better-sqlite3/prebuilds/!(linux-${process.arch}.node)`,
      ],
      extraFiles: ['docs/**', { from: 'resources/icon.svg', to: 'fiducial.svg' }],
      afterPack: ({ appOutDir }) => void (folder = appOutDir),
    },
  });

  const native = join(folder, 'resources/app/out/native');
  const fromConda = existsSync(join(native, 'lib')) ? readdirSync(join(native, 'lib')) : [];
  writeNotices(join(folder, 'licences'), fromConda, carryLibraries(native));
  const requirements = requirementsOf(filesUnder(folder));
  writeFileSync(join(folder, 'README.txt'), readme(requirements));
  copyFileSync(join(import.meta.dirname, 'fiducial'), join(folder, 'fiducial'));
  // Whatever the builder's umask, everybody may read and only the owner may write.
  execute('chmod', ['-R', 'u=rwX,go=rX,a-s', folder]);
  return { folder, requirements };
}
