import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root, scratch } from './paths.ts';

/** h5py in a process of its own, which appends a frame when it is told to: see oracle/live_writer.py. */
export function startWriter(mode: 'reopen' | 'held' | 'held-latest' | 'swmr') {
  const file = join(scratch(), 'live.h5');
  const python = process.env.FIDUCIAL_PYTHON ?? join(root, 'out/deps/python/bin/python');
  const writer = spawn(python, ['-B', join(root, 'test/oracle/live_writer.py'), file, mode], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exit = once(writer, 'exit');
  const lines = createInterface(writer.stdout)[Symbol.asyncIterator]();
  return {
    file,
    /** Gives the number of frames, or NaN if the writer has failed. */
    async append() {
      writer.stdin.write('\n');
      return Number((await lines.next()).value);
    },
    /** Gives its exit status. */
    async stop() {
      writer.stdin.end();
      return (await exit)[0];
    },
  };
}
