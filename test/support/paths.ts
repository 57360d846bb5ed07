import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** Found through the native module, so that it holds for bundled tests too. */
export const root = resolve(createRequire(import.meta.url).resolve('#native'), '../../..');
export const cliScript = join(root, 'out/main/cli.js');

/** The folder of real detector files. Tests that need it are skipped without it. */
export const realData = process.env.FIDUCIAL_REAL_DATA ? resolve(root, process.env.FIDUCIAL_REAL_DATA) : undefined;
export const real = (path: string) => join(realData ?? '', path);

/** A new folder. `npm test` gives all tests one temporary folder and removes it; this covers other ways to run them. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'fiducial-'));
  if (made.push(folder) === 1) {
    process.once('exit', () => made.forEach((path) => rmSync(path, { recursive: true, force: true })));
  }
  return folder;
}
const made: string[] = [];
