import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onDisplay } from '../../build/setup/display.ts';
import { root } from '../support/paths.ts';

const tsx = join(root, 'node_modules/.bin/tsx');

/** The window starts only from a checkout with its packages and Electron. */
export const canOpenWindow = existsSync(tsx);

/** Runs a script of this folder on a display, and gives the JSON of its last line. */
export function runWindowScript(script: string, ...args: string[]) {
  const command = onDisplay(tsx, [join(root, 'test/bench', script), ...args]);
  const output = execFileSync(...command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  return JSON.parse(output.trim().split('\n').at(-1));
}
