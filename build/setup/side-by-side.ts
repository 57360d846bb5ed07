import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { root } from './shell.ts';

export type Check = [name: string, program: string, args: string[]];

/** Gives whether it passed. Its output is printed in one piece when it ends, so that it mixes with no other's. */
function runCheck([name, program, args]: Check): Promise<boolean> {
  const began = Date.now();
  const output: Buffer[] = [];
  const child = spawn(program, args, { cwd: root, stdio: ['ignore', 'pipe', 'pipe'] });
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk: Buffer) => output.push(chunk));
  child.on('error', (error) => output.push(Buffer.from(`${error.message}\n`)));
  return new Promise((resolve) => {
    child.on('close', (status) => {
      const seconds = Math.round((Date.now() - began) / 1000);
      process.stdout.write(Buffer.concat(output));
      console.log(`${name}: ${status === 0 ? 'passed' : 'FAILED'} in ${seconds} s`);
      resolve(status === 0);
    });
  });
}

/** Runs all the checks, one for each core at a time and in the order given, and throws if any failed. */
export async function runSideBySide(checks: Check[]): Promise<void> {
  const waiting = [...checks];
  const failed: string[] = [];
  const lane = async (): Promise<void> => {
    for (let check = waiting.shift(); check; check = waiting.shift()) {
      if (!(await runCheck(check))) failed.push(check[0]);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, lane));
  if (failed.length > 0) throw new Error(`these failed: ${failed.join(', ')}`);
}
