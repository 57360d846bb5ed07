import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import { fiducialHome } from '../core/base/home.ts';

export const logFile = join(fiducialHome(), 'fiducial.log');
const largestLog = 2 ** 21;

/** Written at once, so that the last lines before a crash are there. One older file is kept. */
export function log(source: string, text: string): void {
  try {
    mkdirSync(fiducialHome(), { recursive: true });
    if ((statSync(logFile, { throwIfNoEntry: false })?.size ?? 0) > largestLog) renameSync(logFile, `${logFile}.old`);
    appendFileSync(logFile, `${new Date().toISOString()} ${source}: ${text.trimEnd().replaceAll('\n', '\n    ')}\n`);
  } catch {
    // A full or read-only disk must not stop the work.
  }
}

/** What this process prints as an error, which includes the engine's output, goes into the log as well. */
export function logErrors(): void {
  const print = console.error.bind(console);
  console.error = (...parts: unknown[]) => {
    log('error', format(...parts));
    print(...parts);
  };
  process.on('uncaughtExceptionMonitor', (error) => log('error', format(error)));
}
