import { availableParallelism } from 'node:os';
import { nativeSources } from '../setup/native-sources.ts';
import { ensurePython, pythonTool } from '../setup/python.ts';
import { execute, tool } from '../setup/shell.ts';
import { ensureSystemPackages, lintNeeds } from '../setup/system-packages.ts';

const cppcheck = [
  ...['--quiet', '--error-exitcode=1', '--std=c++20', '--language=c++', '--inline-suppr', '-I', 'native'],
  ...['--enable=warning,performance,portability', `-j${availableParallelism()}`, '-DH5_VERSION_GE(a,b,c)=1', 'native'],
];

export function run(): void {
  ensureSystemPackages(lintNeeds);
  ensurePython();
  const checks: [string, string, string[]][] = [
    ['tsc', tool('tsc'), []],
    ['svelte-check', tool('svelte-check'), ['--workspace', 'renderer', '--fail-on-warnings']],
    ['ESLint', tool('eslint'), ['--max-warnings', '0']],
    ['import directions', tool('depcruise'), ['electron', 'renderer']],
    ['Prettier', tool('prettier'), ['--check', '--log-level', 'warn', '.']],
    ['cppcheck', 'cppcheck', cppcheck],
    ['clang-format', pythonTool('clang-format'), ['--dry-run', '--Werror', ...nativeSources()]],
    ['Ruff', pythonTool('ruff'), ['check', 'test']],
    ['Ruff format', pythonTool('ruff'), ['format', '--check', 'test']],
  ];
  const failed = checks.filter(([name, program, args]) => {
    console.error(`lint: ${name}`);
    try {
      execute(program, args);
      return false;
    } catch {
      return true;
    }
  });
  if (failed.length > 0) throw new Error(`these checks failed: ${failed.map(([name]) => name).join(', ')}`);
}
