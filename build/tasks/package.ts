import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { makeArchive } from '../package/archive.ts';
import { makeDeb } from '../package/deb.ts';
import { makeFolder, type Application } from '../package/folder.ts';
import { makeRpm } from '../package/rpm.ts';
import { root } from '../setup/shell.ts';
import { debNeeds, ensureSystemPackages, rpmNeeds, type Need } from '../setup/system-packages.ts';
import { ensureToolchain } from '../setup/toolchain.ts';
import { run as setUp } from './setup.ts';

const kinds: Record<string, { needs: Need[]; make: (application: Application, compression: number) => string }> = {
  archive: { needs: [], make: makeArchive },
  deb: { needs: debNeeds, make: makeDeb },
  rpm: { needs: rpmNeeds, make: makeRpm },
};

/** The application as a folder, a .tar.gz, a .deb and an .rpm. Prints their paths. */
export async function run(args: string[]): Promise<void> {
  const options = { fast: { type: 'boolean' }, only: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options });
  const chosen = (values.only?.split(',') ?? Object.keys(kinds)).map((name) => {
    const kind = kinds[name];
    if (!kind) throw new Error(`the packages are ${Object.keys(kinds).join(', ')}`);
    return kind;
  });
  if (!ensureToolchain()) {
    throw new Error(
      "packages are built on x86-64 with conda-forge's compiler. Install micromamba or conda, and leave " +
        'FIDUCIAL_SYSTEM_HDF5 unset.',
    );
  }
  ensureSystemPackages(chosen.flatMap(({ needs }) => needs));
  setUp();
  const application = await makeFolder(resolve(root, positionals[0] ?? 'out/package'));
  console.log(application.folder);
  for (const { make } of chosen) console.log(make(application, values.fast ? 1 : 6));
}
