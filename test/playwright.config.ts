import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'window',
  outputDir: '../out/playwright',
  reporter: 'list',
  workers: 1,
  // The limits only catch a hang. Speed belongs to the benchmark.
  timeout: 240_000,
  expect: { timeout: 45_000 },
  use: { actionTimeout: 45_000 },
});
