import { spawnSync } from 'node:child_process';
import { cliScript } from '../support/paths.ts';

// The kernel's own high-water mark: getrusage would start from the size of this process.
const report = `import { readFileSync } from 'node:fs';
  process.on('exit', () => console.error(/VmHWM.*/.exec(readFileSync('/proc/self/status', 'utf8'))[0]));`;

/** Runs the `fiducial` command in a process of its own. */
export function runWatchingMemory(command: string[]) {
  const node = ['--import', `data:text/javascript,${encodeURIComponent(report)}`, cliScript];
  const began = performance.now();
  const { status, stderr } = spawnSync(process.execPath, [...node, ...command], { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - began) / 1e3, peakMiB: Number(/VmHWM:\s*(\d+)/.exec(stderr)[1]) / 1024 };
}
