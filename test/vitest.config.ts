import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: 'out/vitest',
  // For the tests of the page, which name happy-dom as their environment.
  plugins: [svelte({ configFile: 'renderer/svelte.config.js' })],
  resolve: { conditions: ['browser'] },
  // The limits only catch a hang. Speed belongs to the benchmark.
  test: {
    reporters: 'dot',
    // Vitest leaves a core out by default, which is half of a small machine.
    maxWorkers: '100%',
    // The page logs what it tells the user.
    silent: 'passed-only',
    server: { deps: { inline: [/@testing-library\/svelte/] } },
    include: ['test/{unit,components,property,oracle,released}/**/*.test.ts'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
