// Asks what the launcher asks before it opens the window.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fault, forShell, ok, weakness, type Finding } from './finding.ts';

const setUser = 0o4000;

/** Beside the runtime, or above the command where that runs on another Node.js. */
function findHelper(): string | undefined {
  const folders = [dirname(process.execPath)];
  for (let path = createRequire(import.meta.url).resolve('#cli'); path !== dirname(path); path = dirname(path))
    folders.push(dirname(path), join(dirname(path), 'node_modules/electron/dist'));
  return folders.map((folder) => join(folder, 'chrome-sandbox')).find(existsSync);
}

export function checkSandbox(): Finding[] {
  const helper = findHelper();
  if (!helper) return [ok('This installation has no window, and the commands need no sandbox.')];
  if (process.getuid?.() === 0)
    return [weakness('For root the window runs without its sandbox.', 'Open it, and check it, as an ordinary user.')];
  const { uid, mode } = statSync(helper);
  if (uid === 0 && mode & setUser) return [ok(`The window's sandbox starts through ${helper}.`)];
  const { status, error } = spawnSync('unshare', ['--user', '--map-root-user', 'true']);
  if (status === 0) return [ok("The window's sandbox starts through user namespaces.")];
  const path = forShell(helper);
  const advice =
    `Run "sudo chown root ${path} && sudo chmod 4755 ${path}", ` +
    'or go without that protection by starting the window with --no-sandbox. The commands need no sandbox.';
  return error
    ? [weakness('Without the program unshare, user namespaces cannot be tried.', `If the window fails: ${advice}`)]
    : [fault("This system does not let ordinary users start the window's sandbox.", advice)];
}
