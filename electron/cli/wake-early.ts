// A GPU takes longer to wake than the command takes to load, so a job that is plainly long wakes it first of all.
// This is only a head start: `chooseDevices` decides, from the frames themselves.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifPossible } from '../core/base/files/if-possible.ts';
import { fastestGpu, openDevices, soundDevices } from '../core/base/sound-drivers.ts';

const leastBytes = 2 ** 30;
const jobs = ['integrate', 'correct', 'warp', 'reduce'];
/** These may shorten a job or put it elsewhere. */
const doubtful = /^(--(device|frames|recipe|slurm|resume|help)|-h)/;

const sizeOf = (path: string): number => ifPossible(() => statSync(path).size) ?? 0;

/** A detector's master file is small, and its first data file tells how large the others are. */
function bytesOf(path: string): number {
  const prefix = /^(.*_)master\.h5$/.exec(basename(path))?.[1];
  if (prefix === undefined) return sizeOf(path);
  const parts = ifPossible(() => readdirSync(dirname(path)))?.filter((name) => name.startsWith(`${prefix}data_`)) ?? [];
  return sizeOf(path) + parts.length * sizeOf(join(dirname(path), parts[0] ?? ''));
}

export function isPlainlyLong([verb = '', ...args]: string[]): boolean {
  if (!jobs.includes(verb) || args.some((word) => doubtful.test(word))) return false;
  // What follows an option, such as the output of an earlier run, is no frame.
  const isInput = (word: string, index: number): boolean => !word.startsWith('-') && !args[index - 1]?.startsWith('-');
  let bytes = 0;
  return args.filter(isInput).some((path) => (bytes += bytesOf(path)) >= leastBytes);
}

export function wakeEarly(args: string[]): void {
  const known = soundDevices() ?? [];
  const gpu = fastestGpu(known);
  if (gpu >= 0 && isPlainlyLong(args)) void openDevices(known, [gpu], { pinsAhead: true });
}
