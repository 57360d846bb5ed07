import { join } from 'node:path';
import { execute, out, say } from './shell.ts';
import { whenStale } from './stamps.ts';
import { ensureSystemPackages, pythonNeeds } from './system-packages.ts';

const environment = join(out, 'deps/python');
const requirements = 'test/oracle/requirements.txt';

export function pythonTool(name: string): string {
  return join(environment, 'bin', name);
}

/** The programs that the tests and the benchmark compare against. The application itself needs no Python. */
export function ensurePython(): void {
  whenStale({ name: 'python', sources: [requirements], product: pythonTool('python') }, () => {
    ensureSystemPackages(pythonNeeds);
    say('making a Python environment with pyFAI and the other oracles (needs Python 3.11 or later)');
    execute('python3', ['-m', 'venv', environment]);
    execute(pythonTool('python'), ['-m', 'pip', 'install', '--quiet', '--requirement', requirements]);
  });
}
