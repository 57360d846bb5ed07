// The compiler and libraries that make binaries for old systems. The tests and the packages use the same build.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createPrefix, findConda } from './conda.ts';
import { out, say } from './shell.ts';
import { whenStale } from './stamps.ts';

export const toolchain = join(out, 'deps/toolchain');
export const toolchainBuild = join(out, 'cmake/toolchain');

/** Those of RHEL 8, the oldest system that the packages are for. */
export const oldestSystem = { GLIBC: '2.28', GLIBCXX: '3.4.25', CXXABI: '1.3.11', GCC: '7.0.0' };

const pinned = [
  ...['gxx_impl_linux-64=13.4', `sysroot_linux-64=${oldestSystem.GLIBC}`, 'patchelf=0.19', 'opencl-headers'],
  ...['hdf5=2.2.0=nompi*', 'c-blosc2=3.3.5', 'blosc=1.21', 'nettle=3.10'],
  ...['lz4-c', 'zstd', 'bzip2', 'zlib', 'libpng', 'libjpeg-turbo'],
  // Later builds of libtiff's LERC codec need a newer C++ library than RHEL 8 has.
  ...['libtiff=4.7.1', 'lerc=4.0.0=h27087fc_0'],
];

export function toolchainProgram(name: string): string {
  return join(toolchain, 'bin', name === 'patchelf' ? name : `x86_64-conda-linux-gnu-${name}`);
}

/** False where the system's compiler and libraries have to do. */
export function ensureToolchain(): boolean {
  if (process.env.FIDUCIAL_SYSTEM_HDF5 || process.arch !== 'x64') return false;
  const [conda, product] = [findConda(), toolchainProgram('g++')];
  if (!conda) return existsSync(product);
  whenStale({ name: 'toolchain', sources: [], settings: pinned.join(), product }, () => {
    say('taking a compiler, HDF5 and the codecs from conda-forge');
    rmSync(toolchainBuild, { recursive: true, force: true });
    createPrefix(conda, toolchain, ...pinned);
  });
  return true;
}
