import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ownNames } from '../setup/carried-libraries.ts';
import { toolchain } from '../setup/toolchain.ts';

interface CondaRecord {
  name: string;
  version: string;
  license?: string;
  files: string[];
  link?: { source: string };
}

/** Says where each carried library came from, with the licence that its package gives. */
export function writeNotices(folder: string, libraries: string[]): void {
  const records = join(toolchain, 'conda-meta');
  const isCarried = (file: string): boolean => libraries.includes(ownNames[basename(file)] ?? basename(file));
  const origins = readdirSync(records)
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(join(records, name), 'utf8')) as CondaRecord)
    .filter(({ files }) => files.some(isCarried));
  mkdirSync(folder, { recursive: true });
  for (const { name, link } of origins) {
    const licences = join(link?.source ?? records, 'info/licenses');
    if (existsSync(licences)) cpSync(licences, join(folder, name), { recursive: true, dereference: true });
  }
  const lines = origins.map(
    ({ name, version, license }) => `${name} ${version} from conda-forge (${license ?? 'see its licence'})\n`,
  );
  writeFileSync(join(folder, 'LIBRARIES.txt'), lines.join(''));
}
