import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { execute, findProgram, out, outputOf, root } from '../setup/shell.ts';
import { codecNeeds, ensureSystemPackages } from '../setup/system-packages.ts';
import { toolchain } from '../setup/toolchain.ts';

const folder = join(out, 'fuzz');
const program = join(folder, 'decoders');

function build(): void {
  const compiler = ['-21', '-20', '-19', '-18', '-17', '-16', '']
    .map((end) => findProgram(`clang++${end}`))
    .find(Boolean);
  if (!compiler)
    throw new Error('this needs Clang 16 or later with libFuzzer (on Debian: clang-16 libclang-rt-16-dev)');
  const sources = ['test/fuzz', 'native/codecs'].flatMap((path) =>
    readdirSync(join(root, path)).flatMap((name) => (name.endsWith('.cpp') ? `${path}/${name}` : [])),
  );
  // Blosc2 is fuzzed where set-up has taken it from conda-forge.
  const blosc2 = join(toolchain, 'lib/libblosc2.so');
  const withBlosc2 = [
    '-DFIDUCIAL_HAS_BLOSC2',
    '-idirafter',
    join(toolchain, 'include'),
    blosc2,
    `-Wl,-rpath,${toolchain}/lib`,
  ];
  ensureSystemPackages(codecNeeds);
  mkdirSync(folder, { recursive: true });
  execute(compiler, [
    ...['-std=c++20', '-O1', '-g', '-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all', '-Inative'],
    ...[...sources, 'native/support/parallel.cpp', ...(existsSync(blosc2) ? withBlosc2 : [])],
    ...['-lz', '-lbz2', '-llz4', '-lzstd', '-lpng', '-ljpeg', '-lblosc', '-o', program],
  ]);
}

/** `npm run fuzz -- [--seconds N] [TARGET...]` runs each decoder in turn, and stops at the first finding. */
export function run(args: string[]): void {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { seconds: { type: 'string', default: '300' } },
  });
  build();
  const known = outputOf(program, [])?.trim().split('\n') ?? [];
  if (known.length === 0) throw new Error(`${program} does not start`);
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`there is no target ${unknown}; choose from ${known.join(', ')}`);

  for (const target of positionals.length > 0 ? positionals : known) {
    const corpus = join(folder, target);
    mkdirSync(corpus, { recursive: true });
    console.error(`fuzz: ${target}`);
    const limits = [`-max_total_time=${values.seconds}`, '-max_len=4096', '-timeout=20'];
    execute(program, [...limits, '-verbosity=0', '-print_final_stats=1', `-artifact_prefix=${corpus}-`, corpus], {
      env: { ...process.env, FIDUCIAL_FUZZ_TARGET: target },
    });
  }
}
