import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { exportsOf, importsOf, isOnEverySystem, librariesOf, matchesIn } from '../setup/binaries.ts';
import { versionsNeededBy, writeStandIn } from '../setup/binaries.ts';
import { oldestSystem } from '../setup/toolchain.ts';

export function isBinary(file: string): boolean {
  const [descriptor, start] = [openSync(file, 'r'), Buffer.alloc(4)];
  readSync(descriptor, start);
  closeSync(descriptor);
  return start.toString('latin1') === '\x7fELF';
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
}

function isTooNew(version: string): boolean {
  const [, family = '', number = ''] = /^([A-Z]+)_(.*)$/.exec(version) ?? [];
  const newest = (oldestSystem as Partial<Record<string, string>>)[family];
  // A version without a number, such as GLIBC_ABI_DT_RELR, sorts last.
  return newest !== undefined && number.localeCompare(newest, 'en', { numeric: true }) > 0;
}

export function requireOldestSystem(binaries: string[]): void {
  const faults = binaries.flatMap((binary) => {
    const versions = versionsNeededBy(binary).filter(isTooNew);
    return versions.length > 0 ? `${binary} needs ${versions.join(', ')}` : [];
  });
  if (faults.length > 0) {
    throw new Error(`these would not start on a system with glibc ${oldestSystem.GLIBC}:\n${faults.join('\n')}`);
  }
}

/** No binary names it, but Chromium loads it and ends without a word if it cannot. */
const loadedLater = ['libX11-xcb.so.1'];

/** What the system must provide. It is read from the binaries, so that what a package states cannot go stale. */
export function systemLibrariesOf(binaries: string[]): string[] {
  const carried = new Set(binaries.map((file) => basename(file)));
  return [...new Set([...binaries.flatMap(librariesOf), ...loadedLater])].filter((name) => !carried.has(name)).sort();
}

/**
 * Electron asks for the window's libraries even as Node.js, when it calls none of them. The launcher lends it a stand-in
 * for each that is missing. A separate Node.js would round sines and powers otherwise than the window does.
 */
export function writeStandIns(runtime: string, systemLibraries: string[], folder: string): void {
  const paths = matchesIn('ldd', [runtime], / => (\/.*) \(0x\w+\)$/gm);
  const imports = importsOf(runtime);
  for (const name of librariesOf(runtime).filter((each) => systemLibraries.includes(each) && !isOnEverySystem(each))) {
    const real = paths.find((path) => basename(path) === name);
    if (!real) throw new Error(`${runtime} needs ${name}, which was not found`);
    const offered = new Set(exportsOf(real));
    const symbols = imports.filter((symbol) => offered.has(symbol.replace(/@.*/, '')));
    // A folder for each, since a stand-in must never hide a real library from an OpenCL driver.
    writeStandIn(join(folder, name, name), symbols);
  }
}
