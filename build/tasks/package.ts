import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { makeArchive } from '../package/archive.ts';
import { makeDeb } from '../package/deb.ts';
import { makeFolder } from '../package/folder.ts';
import { findProgram, root, say } from '../setup/shell.ts';
import { run as setUp } from './setup.ts';

/** The application as a folder, a .tar.gz and a .deb, made with no download. Prints their paths. */
export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { fast: { type: 'boolean' } } });
  const compression = values.fast ? 1 : 6;
  setUp();
  const application = await makeFolder(resolve(root, positionals[0] ?? 'out/package'));
  console.log(application.folder);
  console.log(makeArchive(application, compression));
  if (findProgram('dpkg-deb')) console.log(makeDeb(application, compression));
  else say('there is no dpkg-deb on this machine, so no .deb was made');
  say(`the packages need glibc ${application.requirements.glibc} or later`);
}
