import { chmodSync, cpSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { execute } from '../setup/shell.ts';
import type { Application } from './folder.ts';
import { filesUnder, type Requirements } from './libraries.ts';

/** Which package provides a library. Debian 13 and Ubuntu 24.04 added t64 to some names. */
const providers: [RegExp, string][] = [
  [/^(ld-linux|lib(c|m|dl|rt|pthread|resolv)\.)/, 'libc6'],
  [/^libstdc\+\+\./, 'libstdc++6'],
  [/^libgcc_s\./, 'libgcc-s1'],
  [/^libasound\./, 'libasound2t64 | libasound2'],
  [/^libatk-1/, 'libatk1.0-0t64 | libatk1.0-0'],
  [/^libatk-bridge/, 'libatk-bridge2.0-0t64 | libatk-bridge2.0-0'],
  [/^libatspi\./, 'libatspi2.0-0t64 | libatspi2.0-0'],
  [/^libcups\./, 'libcups2t64 | libcups2'],
  [/^lib(gio|glib|gobject)-2/, 'libglib2.0-0t64 | libglib2.0-0'],
  [/^libgtk-3\./, 'libgtk-3-0t64 | libgtk-3-0'],
  [/^libnspr4\./, 'libnspr4'],
  [/^lib(nss3|nssutil3|smime3)\./, 'libnss3'],
];

/** The others follow Debian's rule: libX11.so.6 is in libx11-6, and libgbm.so.1 in libgbm1. */
function providerOf(library: string): string {
  const known = providers.find(([pattern]) => pattern.test(library));
  const [name = '', version = ''] = library.toLowerCase().split('.so.');
  return known?.[1] ?? `${name}${/\d$/.test(name) ? '-' : ''}${version}`;
}

/** The first GCC with each version of the C++ library's symbols. */
const gccWith: Partial<Record<string, string>> = {
  '3.4.29': '11',
  '3.4.30': '12',
  '3.4.31': '13.1',
  '3.4.32': '13.2',
  '3.4.33': '14',
  '3.4.34': '15',
};

function control({ glibc, glibcxx, libraries }: Requirements, architecture: string, bytes: number): string {
  const oldest: Partial<Record<string, string>> = { libc6: glibc, 'libstdc++6': gccWith[glibcxx] };
  const depends = [...new Set(libraries.map(providerOf))]
    .sort()
    .map((name) => (oldest[name] ? `${name} (>= ${oldest[name]})` : name));
  return `Package: fiducial
Version: ${manifest.version}
Architecture: ${architecture}
Maintainer: The Fiducial project
Section: science
Priority: optional
Installed-Size: ${Math.ceil(bytes / 1024)}
Depends: ${depends.join(', ')}
Recommends: ocl-icd-libopencl1 | libopencl1
Description: ${manifest.description}
 Corrects image series, derives masks and maps, fits the geometry to powder
 rings, and exports it to pyFAI, Dioptas, DIALS, XDS, CrystFEL and NeXus.
`;
}

export function makeDeb({ folder, requirements }: Application, compression: number): string {
  const architecture = process.arch === 'x64' ? 'amd64' : process.arch;
  const deb = join(dirname(folder), `fiducial_${manifest.version}_${architecture}.deb`);
  const tree = `${deb}.tree`;
  const place = (path: string): string => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  rmSync(tree, { recursive: true, force: true });
  try {
    cpSync(folder, place('opt/fiducial'), { recursive: true, verbatimSymlinks: true });
    cpSync(join(import.meta.dirname, 'fiducial.desktop'), place('usr/share/applications/fiducial.desktop'));
    cpSync(join(folder, 'fiducial.svg'), place('usr/share/icons/hicolor/scalable/apps/fiducial.svg'));
    symlinkSync('../../opt/fiducial/fiducial', place('usr/bin/fiducial'));
    const bytes = filesUnder(tree).reduce((sum, file) => sum + statSync(file).size, 0);
    writeFileSync(place('DEBIAN/control'), control(requirements, architecture, bytes));
    execute('chmod', ['-R', 'u=rwX,go=rX', tree]);
    // Where ordinary users get no user namespaces, the sandbox starts only through this helper.
    chmodSync(join(tree, 'opt/fiducial/chrome-sandbox'), 0o4755);
    const options = ['--root-owner-group', '-Zgzip', `-z${compression}`];
    execute('dpkg-deb', [...options, '--build', tree, `${deb}.partial`], { stdio: ['ignore', 'ignore', 2] });
    renameSync(`${deb}.partial`, deb);
  } finally {
    rmSync(tree, { recursive: true, force: true });
  }
  return deb;
}
