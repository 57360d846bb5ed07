import { availableParallelism } from 'node:os';
import { requireNativeLayers } from '../setup/native-layers.ts';
import { nativeSources } from '../setup/native-sources.ts';
import { ensurePython, pythonTool } from '../setup/python.ts';
import { tool } from '../setup/shell.ts';
import { runSideBySide } from '../setup/side-by-side.ts';
import { ensureSystemPackages, lintNeeds } from '../setup/system-packages.ts';

const cppcheck = [
  ...['--quiet', '--error-exitcode=1', '--std=c++20', '--language=c++', '--inline-suppr', '-I', 'native'],
  ...['--enable=warning,performance,portability', `-j${availableParallelism()}`, '-DH5_VERSION_GE(a,b,c)=1', 'native'],
];

export function run(): Promise<void> {
  ensureSystemPackages(lintNeeds);
  ensurePython();
  requireNativeLayers();
  return runSideBySide([
    ['ESLint', tool('eslint'), ['--max-warnings', '0']],
    ['tsc', tool('tsc'), []],
    ['svelte-check', tool('svelte-check'), ['--workspace', 'renderer', '--fail-on-warnings']],
    ['import directions', tool('depcruise'), ['electron', 'renderer']],
    ['Prettier', tool('prettier'), ['--check', '--log-level', 'warn', '.']],
    ['cppcheck', 'cppcheck', cppcheck],
    ['clang-format', pythonTool('clang-format'), ['--dry-run', '--Werror', ...nativeSources()]],
    ['Ruff', pythonTool('ruff'), ['check', 'test']],
    ['Ruff format', pythonTool('ruff'), ['format', '--check', 'test']],
  ]);
}
