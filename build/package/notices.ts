import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { out, outputOf } from '../setup/shell.ts';

interface CondaRecord {
  name: string;
  version: string;
  license?: string;
  files: string[];
  link?: { source: string };
}

interface Origin {
  name: string;
  from: string;
  /** A file or a folder. */
  licence: string;
}

function condaOrigins(carried: string[]): Origin[] {
  const folder = join(out, 'deps/hdf5/conda-meta');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')) as CondaRecord)
    .filter(({ files }) => files.some((file) => carried.includes(basename(file))))
    .map(({ name, version, license, link }) => ({
      name,
      from: `${version} from conda-forge (${license ?? 'see its licence'})`,
      licence: join(link?.source ?? folder, 'info/licenses'),
    }));
}

function systemOrigin(library: string): Origin {
  const debian = outputOf('dpkg-query', ['--search', `*/${basename(library)}`])?.split(':')[0];
  if (debian) {
    const version = outputOf('dpkg-query', ['--show', '--showformat=${Version}', debian]) ?? '';
    return { name: debian, from: `${version}, a .deb`, licence: `/usr/share/doc/${debian}/copyright` };
  }
  const rpm = outputOf('rpm', [
    '--query',
    '--file',
    library,
    '--queryformat',
    '%{NAME} %{VERSION}, an RPM (%{LICENSE})',
  ]);
  const [name = basename(library), ...from] = rpm?.split(' ') ?? [];
  return { name, from: from.join(' ') || `from ${library}`, licence: `/usr/share/licenses/${name}` };
}

/** Debian's copyright files only point to the full text of the GNU licences, which has to go with the library. */
function commonLicences(licence: string): string[] {
  const text = basename(licence) === 'copyright' ? readFileSync(licence, 'utf8') : '';
  return (text.match(/\/usr\/share\/common-licenses\/[\w.-]*\w/g) ?? []).filter((file) => existsSync(file));
}

/** Says where each carried library came from, with the licence that its package gives. */
export function writeNotices(folder: string, fromConda: string[], fromSystem: string[]): void {
  const origins = [...condaOrigins(fromConda), ...fromSystem.map(systemOrigin)];
  mkdirSync(folder, { recursive: true });
  for (const { name, licence } of origins.filter((origin) => existsSync(origin.licence))) {
    cpSync(licence, join(folder, name), { recursive: true, dereference: true });
    for (const file of commonLicences(licence)) {
      cpSync(file, join(folder, 'common-licenses', basename(file)), { dereference: true });
    }
  }
  writeFileSync(join(folder, 'LIBRARIES.txt'), origins.map(({ name, from }) => `${name} ${from}\n`).join(''));
}
