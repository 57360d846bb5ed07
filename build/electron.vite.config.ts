import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import { resolve } from 'node:path';

// The licences of the packages that are bundled.
const license = { fileName: 'LICENCES.md' };

export default defineConfig({
  main: {
    // fast-png imports fflate, whose build for Node.js declares a `require` that collides with the bundler's.
    resolve: { alias: [{ find: /^fflate$/, replacement: 'fflate/browser' }] },
    build: {
      // The command line and the device probe also run on plain Node.js 20.
      target: 'node20',
      license,
      rollupOptions: {
        input: {
          window: 'electron/main/window.ts',
          engine: 'electron/engine/engine.ts',
          'device-probe': 'electron/engine/device-probe.ts',
          cli: 'electron/cli/start.ts',
        },
      },
    },
  },
  preload: {
    // A sandboxed preload script cannot be an ES module.
    build: { rollupOptions: { input: { preload: 'electron/preload/preload.ts' }, output: { format: 'cjs' } } },
  },
  renderer: {
    root: 'renderer',
    plugins: [svelte()],
    build: {
      outDir: resolve('out/renderer'),
      license,
      // The content security policy allows no data: URLs.
      assetsInlineLimit: 0,
      rollupOptions: { input: resolve('renderer/index.html') },
    },
  },
});
