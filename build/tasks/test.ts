import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onDisplay } from '../setup/display.ts';
import { asNode, electron } from '../setup/electron-runtime.ts';
import { bundlePortableTests, deviceTests } from '../setup/portable-tests.ts';
import { ensurePython } from '../setup/python.ts';
import { execute, tool } from '../setup/shell.ts';
import { runSideBySide } from '../setup/side-by-side.ts';
import {
  cbflibNeeds,
  compilerNeeds,
  ensureSystemPackages,
  fixtureNeeds,
  lintNeeds,
  poclNeeds,
  slurmNeeds,
  tracingNeeds,
} from '../setup/system-packages.ts';
import { run as lint } from './lint.ts';
import { run as setUp } from './setup.ts';

type Suite = (args: string[], env: { TMPDIR: string }) => void | Promise<void>;

/** On Electron's Node.js, which the database library needs. */
function vitestSuite(config: string): Suite {
  return (args, env) => {
    const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', config, ...args];
    execute(electron, vitest, { env: { ...asNode, ...env }, stdio: 'inherit' });
  };
}

const suites: Record<string, Suite> = {
  lint,
  unit: vitestSuite('test/vitest.config.ts'),
  quick: vitestSuite('test/vitest.quick.config.ts'),
  device: async (args, env) => {
    await bundlePortableTests();
    const node = ['--test-reporter=spec', ...args, deviceTests];
    execute(process.execPath, node, { env: { ...process.env, ...env }, stdio: 'inherit' });
  },
  window: (args, env) => {
    const playwright = onDisplay(tool('playwright'), ['test', '--config', 'test/playwright.config.ts', ...args]);
    execute(...playwright, { env: { ...process.env, ...env }, stdio: 'inherit' });
  },
};

/** Without `quick`, which is a part of `unit`. */
const longestFirst = ['unit', 'window', 'device', 'lint'];

/** Every suite, or one by name with arguments for its runner. */
export async function run([name, ...args]: string[]): Promise<void> {
  const suite = name === undefined ? undefined : suites[name];
  if (name !== undefined && !suite) throw new Error(`the suites are ${Object.keys(suites).join(', ')}`);
  setUp();
  const hasOracles = name === undefined || name === 'unit';
  ensureSystemPackages([
    ...poclNeeds,
    ...compilerNeeds,
    ...fixtureNeeds,
    ...(hasOracles ? [...cbflibNeeds, ...slurmNeeds, ...tracingNeeds] : []),
  ]);
  ensurePython();
  if (!suite) {
    // Suites that run side by side must not both install packages.
    ensureSystemPackages(lintNeeds);
    console.log('Each suite prints its output when it ends.');
    return runSideBySide(longestFirst.map((each) => [each, process.execPath, ['build/run.js', 'test', each]]));
  }

  const TMPDIR = mkdtempSync(join(tmpdir(), 'fiducial-test-'));
  // One test runs the application as another user.
  chmodSync(TMPDIR, 0o755);
  try {
    await suite(args, { TMPDIR });
  } finally {
    rmSync(TMPDIR, { recursive: true, force: true });
  }
}
