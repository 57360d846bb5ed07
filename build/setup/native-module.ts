import { existsSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createPrefix, findConda } from './conda.ts';
import { execute, out, say } from './shell.ts';
import { whenStale } from './stamps.ts';
import { ensureSystemPackages, systemHdf5Needs } from './system-packages.ts';

const pinned = ['hdf5=2.2.0=nompi*', 'c-blosc2=3.3.5'];

/** The prefix of the pinned HDF5 and Blosc2, or undefined where the system's have to do. */
function ensureHdf5(): string | undefined {
  const prefix = join(out, 'deps/hdf5');
  const product = join(prefix, 'lib/libhdf5.so');
  const conda = findConda();
  if (process.env.FIDUCIAL_SYSTEM_HDF5 || (!conda && !existsSync(product))) return undefined;
  if (conda) {
    whenStale({ name: 'hdf5', sources: [], settings: pinned.join(), product }, () => {
      say(`taking ${pinned.join(' and ')} from conda-forge`);
      createPrefix(conda, prefix, ...pinned);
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
        "using the system's HDF5. Version 1.10 cannot open some files that HDF5 2 writes with libver='latest', and " +
          'Blosc2 is read only if the system has its library. With micromamba or conda installed, set-up takes both.',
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
