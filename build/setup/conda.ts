import { rmSync } from 'node:fs';
import { execute, findProgram } from './shell.ts';

export function findConda(): string | undefined {
  return findProgram('micromamba') ?? findProgram('mamba') ?? findProgram('conda');
}

export const onlyCondaForge = ['--override-channels', '-c', 'conda-forge'];

/** Makes `prefix` anew from packages, each given by specification or by URL. */
export function createPrefix(conda: string, prefix: string, ...specifications: string[]): void {
  rmSync(prefix, { recursive: true, force: true });
  execute(conda, ['create', '--yes', '--quiet', '--prefix', prefix, ...onlyCondaForge, ...specifications]);
}
