import { existsSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createPrefix, findConda } from './conda.ts';
import { execute, out, say } from './shell.ts';
import { whenStale } from './stamps.ts';
import { ensureSystemPackages, systemHdf5Needs } from './system-packages.ts';

const pinnedHdf5 = 'hdf5=2.2.0=nompi*';

/** The prefix of the pinned HDF5, or undefined where the system's has to do. */
function ensureHdf5(): string | undefined {
  const prefix = join(out, 'deps/hdf5');
  const product = join(prefix, 'lib/libhdf5.so');
  const conda = findConda();
  if (process.env.FIDUCIAL_SYSTEM_HDF5 || (!conda && !existsSync(product))) return undefined;
  if (conda) {
    whenStale({ name: 'hdf5', sources: [], settings: pinnedHdf5, product }, () => {
      say(`taking ${pinnedHdf5} from conda-forge`);
      createPrefix(conda, prefix, pinnedHdf5);
    });
  }
  return prefix;
}

export function ensureNativeModule(): void {
  const hdf5 = ensureHdf5();
  const moduleDirectory = join(out, 'native');
  const product = join(moduleDirectory, 'fiducial.node');
  whenStale({ name: 'native', sources: ['native', 'package-lock.json'], settings: hdf5 ?? '', product }, () => {
    if (!hdf5) {
      say(
        "using the system's HDF5. Version 1.10 cannot open some files that HDF5 2 writes with libver='latest'; " +
          'with micromamba or conda installed, set-up takes HDF5 2.',
      );
      ensureSystemPackages(systemHdf5Needs);
    }
    say('building the native module');
    // Linking again is what bundles the libraries.
    rmSync(product, { force: true });
    const buildDirectory = join(out, 'cmake');
    execute('cmake', [
      ...['-S', 'native', '-B', buildDirectory, '--log-level=WARNING', '-DCMAKE_BUILD_TYPE=Release'],
      ...['-DCMAKE_RULE_MESSAGES=OFF', `-DBUNDLED_HDF5=${hdf5 ?? ''}`, `-DMODULE_DIRECTORY=${moduleDirectory}`],
    ]);
    execute('cmake', ['--build', buildDirectory, '--parallel', String(availableParallelism())]);
  });
}
