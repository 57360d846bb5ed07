import { defineConfig, mergeConfig } from 'vitest/config';
import unit from './vitest.config.ts';

// The slow files are named, so that a new one is in the quick suite until it proves slow.
const slow = [
  'test/oracle/**',
  'test/released/stored.test.ts',
  '**/{calibration,calibration-statistics,scan-fits,panel-fits,store-durability,any-sequence}.test.ts',
];

export default mergeConfig(unit, defineConfig({ test: { exclude: slow } }));
