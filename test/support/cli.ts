import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root, scratch } from './paths.ts';

export const command = join(root, 'build/fiducial.sh');
const home = scratch();

/** Runs the real command. */
export function fiducial(args: string[], { env = {}, cwd = home } = {}) {
  return spawnSync('sh', [command, ...args], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    env: { ...process.env, FIDUCIAL_HOME: home, ...env },
  });
}

/** The JSON of a command that has to succeed. */
export function fiducialJson(args: string[], options = {}) {
  const { status, stdout, stderr } = fiducial([...args, '--json'], options);
  if (status !== 0) throw new Error(`Exit status ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
