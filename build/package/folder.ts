import { build, Platform } from 'electron-builder';
import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { patch } from '../setup/binaries.ts';
import { electron } from '../setup/electron-runtime.ts';
import { execute, root } from '../setup/shell.ts';
import { oldestSystem } from '../setup/toolchain.ts';
import { checksumsOf } from './checksums.ts';
import { filesUnder, isBinary, requireOldestSystem, systemLibrariesOf, writeStandIns } from './libraries.ts';
import { writeNotices } from './notices.ts';
import { writeSharedFiles } from './shared-files.ts';

export interface Application {
  folder: string;
  systemLibraries: string[];
}

export const summary = [
  'Corrects image series, derives masks and maps, fits the geometry to powder',
  'rings, and exports it to pyFAI, Dioptas, DIALS, XDS, CrystFEL and NeXus.',
];

function readme(libraries: string[]): string {
  return `Fiducial ${manifest.version}: ${manifest.description}

  ./fiducial                  opens the window
  ./fiducial window FILE...   opens frames in it
  ./fiducial --help           lists the commands, which need no display

It runs from this folder without root. To have it on the PATH:

  ln -s "$PWD/fiducial" ~/.local/bin/

Oldest glibc: ${oldestSystem.GLIBC}

The commands need only the system's C and C++ libraries. The window takes all of these from the system, and
any desktop has them:

${libraries.map((name) => `  ${name}\n`).join('')}
A GPU needs its OpenCL driver and libOpenCL.so.1. The manual is in docs/.
`;
}

/** The application as one folder that runs anywhere. Every package holds this folder. */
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
      // The native module finds its libraries beside it, which it cannot do inside an archive. Electron would check an
      // archive's integrity only on macOS and Windows, so the packages list every file's digest instead.
      asar: false,
      // `runAsNode` stays on, since the commands and the probe of the drivers run that way.
      electronFuses: {
        enableNodeOptionsEnvironmentVariable: false,
        enableNodeCliInspectArguments: false,
        grantFileProtocolExtraPrivileges: false,
      },
      files: [
        'out/{main,preload,renderer,native}/**',
        '!node_modules/better-sqlite3/{deps,src,prebuilds}/**',
        '!node_modules/dejavu-fonts-ttf/ttf/!(DejaVuSans.ttf|DejaVuSans-Bold.ttf)',
      ],
      extraFiles: ['docs/**'],
      afterPack: ({ appOutDir }) => void (folder = appOutDir),
    },
  });

  const binaries = filesUnder(folder).filter(isBinary);
  const systemLibraries = systemLibrariesOf(binaries);
  // conda-forge's Electron also looks for libraries three folders up, where anybody may have put some.
  for (const binary of binaries.filter((file) => dirname(file) === folder)) {
    patch(binary, '--force-rpath', '--set-rpath', '$ORIGIN');
  }
  writeStandIns(join(folder, 'fiducial-runtime'), systemLibraries, join(folder, 'stand-ins'));
  requireOldestSystem(filesUnder(folder).filter(isBinary));

  writeNotices(join(folder, 'licences'), readdirSync(join(folder, 'resources/app/out/native/lib')));
  writeFileSync(join(folder, 'README.txt'), readme(systemLibraries));
  copyFileSync(join(import.meta.dirname, 'fiducial'), join(folder, 'fiducial'));
  copyFileSync(join(import.meta.dirname, 'opens-window.sh'), join(folder, 'resources/opens-window.sh'));
  writeSharedFiles(folder);
  writeFileSync(join(folder, 'SHA256SUMS'), checksumsOf(folder, 'sha256'));
  // Whatever the builder's umask, everybody may read and only the owner may write.
  execute('chmod', ['-R', 'u=rwX,go=rX,a-s', folder]);
  return { folder, systemLibraries };
}
