import type { Command } from 'commander';
import { resolve } from 'node:path';
import type { Guard } from '../core/base/files/guard.ts';
import { RunStore } from '../core/runs/store.ts';
import { interruptibly } from './interruption.ts';

/** Options whose text is no file to read. */
const notInputs = [
  'out',
  'outPoni',
  'save',
  'notes',
  'tag',
  'operator',
  'serial',
  'format',
  'normalize',
  'absoluteUnit',
  'sbatch',
];

function textsIn(value: unknown): string[] {
  // A mixture of calibrants joins its files with a plus sign.
  if (typeof value === 'string') return [value, ...value.split('+')];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/**
 * Every file that the command line names counts as an input. A recipe holds only the values of some, such as a
 * calibrant's file, and does not name itself.
 */
export function guardOf(command: Command): Guard {
  const options = command.opts<{ overwrite?: boolean }>();
  const values = Object.entries<unknown>(options).flatMap(([name, value]) => (notInputs.includes(name) ? [] : [value]));
  return {
    overwrite: options.overwrite,
    inputs: () => [new RunStore().file, ...textsIn(values).map((text) => resolve(text))],
  };
}

/** For a command that writes without a job. */
export const guarded = <T>(command: Command, write: (guard: Guard) => Promise<T>): Promise<T> =>
  interruptibly((signal) => write({ ...guardOf(command), signal }));

/** Gives `--overwrite` to every command that has an `--out` and lacks it. */
export function addOverwrite(command: Command): void {
  const has = (flag: string): boolean => command.options.some(({ long }) => long === flag);
  if (has('--out') && !has('--overwrite')) command.option('--overwrite', 'replace a file that Fiducial did not write');
  command.commands.forEach(addOverwrite);
}
