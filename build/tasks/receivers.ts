import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { findConda, onlyCondaForge } from '../setup/conda.ts';
import { asNode, electron } from '../setup/electron-runtime.ts';
import { ensurePython, pythonTool } from '../setup/python.ts';
import { execute, out, outputOf, say } from '../setup/shell.ts';
import { whenStale } from '../setup/stamps.ts';
import { run as setUp } from './setup.ts';

const pinnedDxtbx = ['python=3.11', 'dxtbx=3.26.0', 'cctbx-base=2026.3', 'nxmx=0.0.5', 'numpy=2.4.6'];

function ensureDxtbx(): void {
  const prefix = join(out, 'deps/dxtbx');
  whenStale({ name: 'dxtbx', sources: [], settings: pinnedDxtbx.join(), product: join(prefix, 'bin/python') }, () => {
    const conda = findConda();
    if (!conda) throw new Error('dxtbx comes from conda-forge. Install micromamba or conda.');
    say('taking dxtbx and nxmx from conda-forge (1.1 GB)');
    rmSync(prefix, { recursive: true, force: true });
    execute(conda, ['create', '--yes', '--quiet', '--prefix', prefix, ...onlyCondaForge, ...pinnedDxtbx]);
  });
}

/** Packages in a folder of their own, which a test puts in front of the Python environment. */
function ensureOverlay(name: string): void {
  const [requirements, product] = [`test/receivers/requirements/${name}.txt`, join(out, 'deps/receivers', name)];
  const settings = outputOf(pythonTool('python'), ['--version']);
  whenStale({ name: `receivers-${name}`, sources: [requirements], settings, product }, () => {
    say(`installing ${requirements}`);
    rmSync(product, { recursive: true, force: true });
    execute(pythonTool('python'), [
      ...['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--no-deps', '--no-compile'],
      ...['--target', product, '--requirement', requirements],
    ]);
  });
}

/** Loads every export in the program that receives it. These are too large to install for `npm test`. */
export function run(args: string[]): void {
  setUp();
  ensurePython();
  ensureDxtbx();
  for (const name of ['current', 'older-pyfai', 'older-dioptas']) ensureOverlay(name);
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/receivers/vitest.config.ts', ...args];
  execute(electron, vitest, { env: asNode, stdio: 'inherit' });
}
