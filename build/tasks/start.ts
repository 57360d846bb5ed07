import { spawn } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { electron } from '../setup/electron-runtime.ts';
import { isRoot, outputOf, root } from '../setup/shell.ts';
import { run as setUp } from './setup.ts';

const sandboxHelper = join(dirname(electron), 'chrome-sandbox');

/** Chromium's sandbox needs either user namespaces or its helper owned by root and setuid. */
function canSandbox(): boolean {
  const helper = statSync(sandboxHelper, { throwIfNoEntry: false });
  if (helper?.uid === 0 && helper.mode & 0o4000) return true;
  const lacksUnshare = outputOf('unshare', ['--version']) === undefined;
  return lacksUnshare || outputOf('unshare', ['--user', '--map-root-user', 'true']) !== undefined;
}

function sandboxSwitches(args: string[]): string[] {
  // Chromium refuses to start its sandbox as root.
  if (isRoot) return ['--no-sandbox'];
  if (args.includes('--no-sandbox') || canSandbox()) return [];
  throw new Error(
    "this system does not let ordinary users start Chromium's sandbox. Either allow its helper:\n" +
      `  sudo chown root ${sandboxHelper} && sudo chmod 4755 ${sandboxHelper}\n` +
      'or go without that protection:\n  npm start -- --no-sandbox',
  );
}

export async function run(args: string[]): Promise<void> {
  setUp();
  if (!process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error('there is no display. Log in with one, or use the command line: npm run -s fiducial -- --help');
  }
  // Editors built on Electron leave this variable in their terminals.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const cwd = process.env.INIT_CWD;
  const child = spawn(electron, [...sandboxSwitches(args), root, ...args], { cwd, env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  process.exitCode = await new Promise<number>((resolve) => child.on('exit', (status) => resolve(status ?? 1)));
}
