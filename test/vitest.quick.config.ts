import { defineConfig, mergeConfig } from 'vitest/config';
import unit from './vitest.config.ts';

// The slow files are named, so that a new one is in the quick suite until it proves slow.
const slow = [
  'test/oracle/**',
  'test/released/**',
  '**/{calibration,calibration-statistics,calibration-trials,calibration-honesty,scan-fits,panel-fits,hole-grid}.test.ts',
  '**/{store-durability,shared-store,write-faults,default-device,round-trips,manual-examples}.test.ts',
  'test/components/{any-sequence,changed-mind,runs}.test.ts',
];

export default mergeConfig(unit, defineConfig({ test: { exclude: slow } }));
