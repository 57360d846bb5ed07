import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { importsOf, isOnEverySystem, librariesOf, patch, writeStandIn } from './binaries.ts';
import { toolchain } from './toolchain.ts';

/** Every build of HDF5 2 on conda-forge can read from S3, which Fiducial never asks of it. That would bring OpenSSL. */
function dropS3(binary: string): void {
  const libraries = librariesOf(binary).filter((name) => name.startsWith('libaws-'));
  if (libraries.length === 0) return;
  const standIn = 'libfiducial-no-s3.so';
  const symbols = importsOf(binary).filter((name) => /^(g_)?aws_/.test(name));
  writeStandIn(join(dirname(binary), standIn), symbols);
  patch(binary, ...libraries.flatMap((name) => ['--remove-needed', name]));
  patch(binary, '--add-needed', standIn);
}

/** The window has the system's LZ4 loaded already, and RHEL 8's lacks a function that Blosc2 names. */
export const ownNames: Partial<Record<string, string>> = { 'liblz4.so.1': 'libfiducial-lz4.so.1' };

/** Copies what a module takes from the toolchain into `lib` beside it, and has it look only there. */
export function carryLibraries(module: string): void {
  const folder = join(dirname(module), 'lib');
  const carryFor = (binary: string): void => {
    for (const name of librariesOf(binary)) {
      const ownName = ownNames[name];
      if (ownName) patch(binary, '--replace-needed', name, ownName);
      const copy = join(folder, ownName ?? name);
      if (isOnEverySystem(name) || existsSync(copy)) continue;
      copyFileSync(join(toolchain, 'lib', name), copy);
      if (ownName) patch(copy, '--set-soname', ownName);
      dropS3(copy);
      carryFor(copy);
    }
  };
  mkdirSync(folder);
  carryFor(module);
  // RPATH, unlike RUNPATH, comes before the user's LD_LIBRARY_PATH.
  patch(module, '--force-rpath', '--set-rpath', '$ORIGIN/lib');
}
