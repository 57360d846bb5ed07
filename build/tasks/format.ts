import { nativeSources } from '../setup/native-sources.ts';
import { ensurePython, pythonTool } from '../setup/python.ts';
import { execute, tool } from '../setup/shell.ts';

export function run(): void {
  ensurePython();
  execute(tool('prettier'), ['--write', '--log-level', 'warn', '.']);
  execute(pythonTool('clang-format'), ['-i', ...nativeSources()]);
  execute(pythonTool('ruff'), ['format', '--quiet', 'test']);
}
