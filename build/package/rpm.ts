import { copyFileSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { execute } from '../setup/shell.ts';
import { oldestSystem } from '../setup/toolchain.ts';
import { summary, type Application } from './folder.ts';
import { filesUnder } from './libraries.ts';
import { withSystemTree } from './system-tree.ts';

/** Dependencies go by library, since the names of packages differ between releases and makers. */
function specification({ folder, systemLibraries }: Application, compression: number): string {
  const required = [...systemLibraries.map((name) => `${name}()`), `libc.so.6(GLIBC_${oldestSystem.GLIBC})`];
  return `# The binaries are packed as they were tested, and gzip is what every release of rpm reads.
%global __os_install_post %{nil}
%global _build_id_links none
%global _binary_payload w${compression}.gzdio
%global _binary_filedigest_algorithm 8
Name: fiducial
Version: ${manifest.version}
Release: 1
Summary: ${manifest.description}
License: Not stated
AutoReqProv: no
${required.map((name) => `Requires: ${name}(64bit)\n`).join('')}Requires: /bin/sh
Recommends: libOpenCL.so.1()(64bit)

%description
${summary.join('\n')}

%files
%defattr(-,root,root,-)
/opt/fiducial
/usr/bin/fiducial
${filesUnder(join(folder, 'share'))
  .map((file) => `/usr/${relative(folder, file)}\n`)
  .join('')}`;
}

export function makeRpm(application: Application, compression: number): string {
  const name = `fiducial-${manifest.version}-1.x86_64.rpm`;
  const rpm = join(dirname(application.folder), name);
  // rpmbuild hands its paths to a shell, so they must not be the user's.
  const work = mkdtempSync(join(tmpdir(), 'fiducial-rpm-'));
  try {
    const [spec, tree] = [join(work, 'fiducial.spec'), join(work, 'tree')];
    writeFileSync(spec, specification(application, compression));
    withSystemTree(application.folder, tree, () => {
      execute('rpmbuild', ['-bb', '--quiet', '--define', `_topdir ${work}`, '--buildroot', tree, spec]);
    });
    copyFileSync(join(work, 'RPMS/x86_64', name), `${rpm}.partial`);
    renameSync(`${rpm}.partial`, rpm);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  return rpm;
}
