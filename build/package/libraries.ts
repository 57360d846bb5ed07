import { closeSync, copyFileSync, existsSync, mkdirSync, openSync, readdirSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { outputOf } from '../setup/shell.ts';

/**
 * What stays the system's. OpenCL drivers are loaded into the same process, and may need a newer C++ library than
 * the build machine's.
 */
const neverCarried = /^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+))\.so/;

function inspect(program: string, args: string[]): string {
  const output = outputOf(program, args, { env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  if (output === undefined) throw new Error(`${program} ${args.join(' ')} failed`);
  return output;
}

function isBinary(file: string): boolean {
  const [descriptor, start] = [openSync(file, 'r'), Buffer.alloc(4)];
  readSync(descriptor, start);
  closeSync(descriptor);
  return start.toString('latin1') === '\x7fELF';
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
}

/** The libraries that the loader takes for a module from outside the module's own folder. */
function outsideLibraries(module: string, folder: string): string[] {
  const lines = [...inspect('ldd', [module]).matchAll(/^\s*(\S+) => (.*?)(?: \(0x\w+\))?$/gm)];
  return lines.flatMap(([, name = '', path = '']) => {
    if (!existsSync(path)) throw new Error(`${module} needs ${name}, which was not found`);
    return neverCarried.test(name) || path.startsWith(`${folder}/`) ? [] : [path];
  });
}

/** Copies what the native module takes from this machine into `lib` beside it. Gives the originals. */
export function carryLibraries(nativeFolder: string): string[] {
  const module = join(nativeFolder, 'fiducial.node');
  const libraries = outsideLibraries(module, nativeFolder);
  mkdirSync(join(nativeFolder, 'lib'), { recursive: true });
  for (const library of libraries) copyFileSync(library, join(nativeFolder, 'lib', basename(library)));
  const missed = outsideLibraries(module, nativeFolder);
  if (missed.length > 0) throw new Error(`the packaged module would still load ${missed.join(', ')}`);
  return libraries;
}

export interface Requirements {
  /** The oldest glibc that has every symbol in use, such as 2.34. */
  glibc: string;
  /** The same for libstdc++, as its GLIBCXX version. */
  glibcxx: string;
  /** The libraries that the system must provide. */
  libraries: string[];
}

/** Read from the binaries among `files`, so that what a package states cannot go stale. */
export function requirementsOf(files: string[]): Requirements {
  const headers = inspect('objdump', ['--private-headers', ...files.filter(isBinary)]);
  const matches = (pattern: RegExp): string[] => [...headers.matchAll(pattern)].map(([, match = '']) => match);
  const newest = (versions: string[]): string =>
    versions.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1) ?? '0';
  const carried = new Set([...files.map((file) => basename(file)), ...matches(/SONAME\s+(\S+)/g)]);
  return {
    glibc: newest(matches(/ GLIBC_([\d.]+)$/gm)),
    glibcxx: newest(matches(/ GLIBCXX_([\d.]+)$/gm)),
    libraries: [...new Set(matches(/NEEDED\s+(\S+)/g))].filter((name) => !carried.has(name)).sort(),
  };
}
