// What a program or a shared library takes from others.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { execute, outputOf } from './shell.ts';
import { toolchainProgram } from './toolchain.ts';

/** Never carried. OpenCL drivers are loaded into the same process, and need the system's own C++ library. */
export const isOnEverySystem = (library: string): boolean =>
  /^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so/.test(library);

export function matchesIn(program: string, args: string[], pattern: RegExp): string[] {
  const output = outputOf(program, args, { env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  if (output === undefined) throw new Error(`${program} ${args.join(' ')} failed`);
  return [...output.matchAll(pattern)].map(([, match = '']) => match);
}

const inHeaders = (binary: string, pattern: RegExp): string[] =>
  matchesIn(toolchainProgram('objdump'), ['--private-headers', binary], pattern);

export const librariesOf = (binary: string): string[] => inHeaders(binary, /^ +NEEDED +(\S+)$/gm);

/** Such as GLIBC_2.17. */
export const versionsNeededBy = (binary: string): string[] => inHeaders(binary, /^ +0x\w+ 0x\w+ \d+ (\S+)$/gm);

/** Each as `name` or `name@version`. */
export const importsOf = (binary: string): string[] =>
  matchesIn(toolchainProgram('nm'), ['--dynamic', '--undefined-only', binary], / U (\S+)$/gm);

export const exportsOf = (binary: string): string[] =>
  matchesIn(toolchainProgram('nm'), ['--dynamic', '--defined-only', binary], /^\w+ \w ([^@\s]+)/gm);

export function patch(binary: string, ...options: string[]): void {
  execute(toolchainProgram('patchelf'), [...options, binary]);
}

/** A library that lets a binary load without one that it never calls. A call would end the process, and say why. */
export function writeStandIn(file: string, symbols: string[]): void {
  const definitions = symbols.map((symbol, index) => {
    const [name = '', version] = symbol.split('@');
    const definition = `void f${index}(void) __asm__("${name}"); void f${index}(void) { stop("${name}"); }`;
    return version ? `${definition} __asm__(".symver ${name},${name}@@@${version}");` : definition;
  });
  const source = [
    '#include <stdio.h>',
    '#include <stdlib.h>',
    'static void stop(const char* name) {',
    `  fprintf(stderr, "fiducial: %s was called, but ${basename(file)} is only a stand-in.\\n", name);`,
    '  abort();',
    '}',
    ...definitions,
  ];
  const versions = [...new Set(symbols.flatMap((symbol) => symbol.split('@').slice(1)))];
  const script = `${file}.versions`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(script, versions.map((version) => `${version} {};\n`).join('') || '{ global: *; };');
  const options = ['-shared', '-fPIC', '-s', `-Wl,-soname,${basename(file)}`, `-Wl,--version-script,${script}`];
  execute(toolchainProgram('gcc'), [...options, '-o', file, '-xc', '-'], {
    input: source.join('\n'),
    stdio: ['pipe', 2, 2],
  });
  rmSync(script);
  patch(file, '--remove-rpath');
}
