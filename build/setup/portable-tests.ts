import { join } from 'node:path';
import { build } from 'vite';
import { out, root } from './shell.ts';

const folder = join(out, 'portable');
export const deviceTests = join(folder, 'device-tests.js');
export const benchmark = join(folder, 'bench.js');

/** Bundles the device tests and the benchmark, so that plain Node.js 20 runs them with no packages installed. */
export async function bundlePortableTests(): Promise<void> {
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true, external: ['better-sqlite3'] },
    build: {
      ssr: true,
      target: 'node20',
      outDir: folder,
      rollupOptions: { input: { 'device-tests': 'test/device/all.ts', bench: 'test/bench/bench.ts' } },
    },
  });
}
