import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onDisplay } from '../setup/display.ts';
import { execute, isRoot, out, say, tool } from '../setup/shell.ts';
import { ensureSystemPackages, need, program, slurmNeeds } from '../setup/system-packages.ts';
import { run as makePackages } from './package.ts';

function ensureDebian11(): void {
  const system = join(out, 'deps/debian-11');
  if (existsSync(system)) return;
  ensureSystemPackages([need(program, 'debootstrap', 'debootstrap', 'debootstrap')]);
  say('making a root of Debian 11');
  rmSync(`${system}.partial`, { recursive: true, force: true });
  execute('debootstrap', ['--variant=minbase', 'bullseye', `${system}.partial`]);
  renameSync(`${system}.partial`, system);
}

/** Installs each package on an older system, and the last commit from its git URL. Too slow for `npm test`. */
export async function run(args: string[]): Promise<void> {
  if (!isRoot) throw new Error('this needs root, to make and enter another system');
  await makePackages(['--fast']);
  ensureDebian11();
  ensureSystemPackages(slurmNeeds);
  const playwright = onDisplay(tool('playwright'), ['test', '--config', 'test/packages/playwright.config.ts', ...args]);
  // The other system shares only this folder.
  execute(...playwright, { env: { ...process.env, TMPDIR: '/tmp' }, stdio: 'inherit' });
}
