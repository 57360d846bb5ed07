// How long the real window takes from an input event to the finished picture, beside pyFAI's preprocessing.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onDisplay } from '../../../build/setup/display.ts';
import { table } from '../../../electron/cli/output.ts';
import { root, scratch } from '../../support/paths.ts';
import { python } from '../../support/python.ts';

/** What is timed, and the most that it may take, in times pyFAI's preprocessing of one frame. */
const actions = {
  panMs: ['pan', 1],
  maskEditMs: ['mask edit', 3],
  correctionMs: ['correction', 4],
} as const;

export function measure() {
  const tsx = join(root, 'node_modules/.bin/tsx');
  if (!existsSync(tsx)) return { skipped: 'The window needs a checkout with its packages and Electron.' };
  const folder = scratch();
  const { shape } = python('bench/simulate.py', folder, '1');
  const pyfaiMs = 1000 * python('bench/pyfai_peer.py', folder, '1', '9').secondsPerFrame;
  const output = execFileSync(...onDisplay(tsx, [join(root, 'test/bench/window-session.ts'), folder]), {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const figures = JSON.parse(output.trim().split('\n').at(-1));
  const withinLimits = Object.entries(actions).every(([key, [, limit]]) => figures[key] <= limit * pyfaiMs);
  return { ...figures, shape, pyfaiMs, withinLimits };
}

export function describe(figures) {
  if (figures.skipped) return figures.skipped;
  const { device, shape, pyfaiMs, window } = figures;
  return [
    `${device}, a simulated ${shape.join(' × ')} frame in a window of ${window.join(' × ')}`,
    ...table([
      ...Object.entries(actions).map(([key, [name, limit]]) => [
        name,
        `${figures[key].toFixed(1)} ms`,
        `${(figures[key] / pyfaiMs).toFixed(2)} times pyFAI's; the limit is ${limit}`,
      ]),
      ["pyFAI's Cython preprocessing", `${pyfaiMs.toFixed(1)} ms`, ''],
    ]),
  ].join('\n');
}
