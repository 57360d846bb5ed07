import { mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { execute } from '../setup/shell.ts';
import { oldestSystem } from '../setup/toolchain.ts';
import { checksumsOf } from './checksums.ts';
import { summary, type Application } from './folder.ts';
import { filesUnder } from './libraries.ts';
import { withSystemTree } from './system-tree.ts';

/** Which package provides a library. Debian 13 and Ubuntu 24.04 added t64 to some names. */
const providers: [RegExp, string][] = [
  [/^(ld-linux|lib(c|m|dl|rt|pthread|resolv)\.)/, `libc6 (>= ${oldestSystem.GLIBC})`],
  [/^libstdc\+\+\./, 'libstdc++6'],
  [/^libgcc_s\./, 'libgcc-s1 | libgcc1'],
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

function control(libraries: string[], bytes: number): string {
  const depends = [...new Set(libraries.map(providerOf))].sort();
  return `Package: fiducial
Version: ${manifest.version}
Architecture: amd64
Maintainer: The Fiducial project
Section: science
Priority: optional
Installed-Size: ${Math.ceil(bytes / 1024)}
Depends: ${depends.join(', ')}
Recommends: ocl-icd-libopencl1 | libopencl1
Description: ${manifest.description}
${summary.map((line) => ` ${line}\n`).join('')}`;
}

export function makeDeb({ folder, systemLibraries }: Application, compression: number): string {
  const deb = join(dirname(folder), `fiducial_${manifest.version}_amd64.deb`);
  const tree = `${deb}.tree`;
  withSystemTree(folder, tree, () => {
    const bytes = filesUnder(tree).reduce((sum, file) => sum + statSync(file).size, 0);
    const checksums = checksumsOf(tree, 'md5');
    mkdirSync(join(tree, 'DEBIAN'));
    writeFileSync(join(tree, 'DEBIAN/control'), control(systemLibraries, bytes));
    writeFileSync(join(tree, 'DEBIAN/md5sums'), checksums);
    execute('chmod', ['-R', 'u=rwX,go=rX', join(tree, 'DEBIAN')]);
    const options = ['--root-owner-group', '-Zgzip', `-z${compression}`];
    execute('dpkg-deb', [...options, '--build', tree, `${deb}.partial`], { stdio: ['ignore', 'ignore', 2] });
  });
  renameSync(`${deb}.partial`, deb);
  return deb;
}
