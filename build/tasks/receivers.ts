import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { findConda, onlyCondaForge } from '../setup/conda.ts';
import { asNode, electron } from '../setup/electron-runtime.ts';
import { ensurePython, pythonTool } from '../setup/python.ts';
import { execute, out, outputOf, say } from '../setup/shell.ts';
import { whenStale } from '../setup/stamps.ts';
import { ensureSystemPackages, qtNeeds } from '../setup/system-packages.ts';
import { run as setUp } from './setup.ts';

const pinnedDials = ['python=3.11', 'dials=3.26.0', 'dxtbx=3.26.0', 'cctbx-base=2025.12', 'nxmx=0.0.5', 'numpy=2.4.6'];

function ensureDials(): void {
  const prefix = join(out, 'deps/dials');
  whenStale({ name: 'dials', sources: [], settings: pinnedDials.join(), product: join(prefix, 'bin/python') }, () => {
    const conda = findConda();
    if (!conda) throw new Error('DIALS comes from conda-forge. Install micromamba or conda.');
    say('taking DIALS from conda-forge (a download of 1.4 GB)');
    rmSync(prefix, { recursive: true, force: true });
    execute(conda, ['create', '--yes', '--quiet', '--prefix', prefix, ...onlyCondaForge, ...pinnedDials]);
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
  ensureSystemPackages(qtNeeds);
  ensurePython();
  ensureDials();
  for (const name of ['current', 'older-pyfai', 'older-dioptas']) ensureOverlay(name);
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/receivers/vitest.config.ts', ...args];
  execute(electron, vitest, { env: asNode, stdio: 'inherit' });
}
