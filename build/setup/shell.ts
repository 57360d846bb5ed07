import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');
export const out = join(root, 'out');
export const isRoot = process.getuid?.() === 0;

/** Set-up speaks on standard error, so that a task's own output can be piped. */
export function say(message: string): void {
  console.error(`set-up: ${message}`);
}

export function findProgram(name: string): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/sbin', '/usr/sbin'];
  return folders
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** Runs a program to its end, and throws if it fails. */
export function execute(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  const { status, signal, error } = spawnSync(program, args, { cwd: root, stdio: ['inherit', 2, 2], ...options });
  if (status !== 0) {
    throw new Error(`${[program, ...args].join(' ')} failed (${error?.message ?? signal ?? `status ${status}`})`);
  }
}

/** What a program prints, or undefined if it fails. */
export function outputOf(program: string, args: string[], options: SpawnSyncOptions = {}): string | undefined {
  const { status, stdout } = spawnSync(program, args, { cwd: root, maxBuffer: 1 << 26, ...options, encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}

export function tool(name: string): string {
  return join(root, 'node_modules/.bin', name);
}
