import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: 'out/vitest',
  // The limits only catch a hang. Speed belongs to the benchmark.
  test: {
    reporters: 'dot',
    include: ['test/{unit,property,oracle}/**/*.test.ts'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
