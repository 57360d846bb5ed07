import { asNode, electron } from '../setup/electron-runtime.ts';
import { benchmark, bundlePortableTests } from '../setup/portable-tests.ts';
import { ensurePython } from '../setup/python.ts';
import { execute } from '../setup/shell.ts';
import { run as setUp } from './setup.ts';

export async function run(args: string[]): Promise<void> {
  setUp();
  ensurePython();
  await bundlePortableTests();
  // On Electron's Node.js, as the command line runs.
  execute(electron, [benchmark, ...args], { env: asNode, stdio: 'inherit' });
}
