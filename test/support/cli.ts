import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root, scratch } from './paths.ts';
import { residentCommand } from './resident-command.ts';

export const command = join(root, 'build/fiducial.sh');
const home = scratch();

const settingsOf = ({ env = {}, cwd = home }) => ({ cwd, env: { ...process.env, FIDUCIAL_HOME: home, ...env } });

/** Runs the real command, in a process of its own. */
export function fiducial(args: string[], options = {}) {
  return spawnSync('sh', [command, ...args], { ...settingsOf(options), encoding: 'utf8', maxBuffer: 1 << 28 });
}

/**
 * On the command's own runtime such commands share a process, unless `env` has a variable that a driver may read only
 * as it is loaded.
 */
export function fiducialShared(args: string[], options = {}) {
  const canShare = Object.keys(options.env ?? {}).every((name) => ['FIDUCIAL_HOME', 'TMPDIR'].includes(name));
  const run = canShare && process.versions.electron ? residentCommand : fiducial;
  return run(args, settingsOf(options));
}

/** The JSON of a command that has to succeed, from the shared process. */
export function fiducialJson(args: string[], options = {}) {
  const { status, stdout, stderr } = fiducialShared([...args, '--json'], options);
  if (status !== 0) throw new Error(`Exit status ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
