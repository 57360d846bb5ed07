import { execFileSync } from 'node:child_process';
import { constants } from 'node:os';
import { join } from 'node:path';
import { root, scratch } from './paths.ts';

let library: string | undefined;

/** The environment in which a command gets that signal, or else a full disk, after `bytes` to paths that start so. */
export function faultyDisk(start: string, bytes: number, fault: string) {
  if (!library) {
    library = join(scratch(), 'faulty-disk.so');
    const source = join(root, 'test/support/faulty-disk.cpp');
    execFileSync('g++', ['-std=c++20', '-shared', '-fPIC', '-o', library, source, '-ldl']);
  }
  return {
    LD_PRELOAD: library,
    FAULT_FOLDER: start,
    FAULT_BYTES: String(bytes),
    FAULT_SIGNAL: constants.signals[fault],
  };
}
