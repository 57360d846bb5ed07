import { existsSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { patch } from './binaries.ts';
import { carryLibraries } from './carried-libraries.ts';
import { execute, out, root, say } from './shell.ts';
import { whenStale } from './stamps.ts';
import { ensureSystemPackages, systemToolchainNeeds } from './system-packages.ts';
import { ensureToolchain, toolchain, toolchainBuild, toolchainProgram } from './toolchain.ts';

const moduleDirectory = join(out, 'native');
const product = join(moduleDirectory, 'fiducial.node');
const sqlite = join(root, 'node_modules/better-sqlite3/build/Release/better_sqlite3.node');

function compile(buildDirectory: string, settings: string[]): void {
  say('building the native module');
  rmSync(moduleDirectory, { recursive: true, force: true });
  execute('cmake', [
    ...['-S', 'native', '-B', buildDirectory, '--log-level=WARNING', '-DCMAKE_BUILD_TYPE=Release'],
    ...['-DCMAKE_RULE_MESSAGES=OFF', `-DMODULE_DIRECTORY=${moduleDirectory}`, ...settings],
  ]);
  execute('cmake', ['--build', buildDirectory, '--parallel', String(availableParallelism())]);
}

function buildWithToolchain(): void {
  const compilers = [
    `-DCMAKE_C_COMPILER=${toolchainProgram('gcc')}`,
    `-DCMAKE_CXX_COMPILER=${toolchainProgram('g++')}`,
  ];
  compile(toolchainBuild, [`-DTOOLCHAIN=${toolchain}`, ...compilers]);
  carryLibraries(product);
  patch(sqlite, '--remove-rpath');
}

function buildWithSystem(): void {
  say(
    "using the system's compiler and HDF5. Version 1.10 cannot open some files that HDF5 2 writes with " +
      "libver='latest', and Blosc2 is read only if the system has its library. With micromamba or conda installed, " +
      'set-up takes both.',
  );
  ensureSystemPackages(systemToolchainNeeds);
  compile(join(out, 'cmake/system'), []);
}

export function ensureNativeModule(): void {
  const hasToolchain = ensureToolchain();
  // The first goes with npm's packages, and the second with a change of the toolchain.
  if (hasToolchain && ![sqlite, toolchainBuild].every(existsSync)) rmSync(product, { force: true });
  const sources = ['native', 'npm-shrinkwrap.json', 'build/setup/carried-libraries.ts'];
  const step = { name: 'native', sources, settings: hasToolchain ? toolchain : '', product };
  whenStale(step, hasToolchain ? buildWithToolchain : buildWithSystem);
}
