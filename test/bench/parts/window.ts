// How long the real window takes from an input event to the finished picture, beside pyFAI's preprocessing.
import { table } from '../../../electron/cli/output.ts';
import { scratch } from '../../support/paths.ts';
import { python } from '../../support/python.ts';
import { canOpenWindow, runWindowScript } from '../window-script.ts';

/** What is timed, and the most that it may take, in times pyFAI's preprocessing of one frame. */
const actions = {
  panMs: ['pan', 1],
  maskEditMs: ['mask edit', 3],
  correctionMs: ['correction', 4],
} as const;

export function measure() {
  if (!canOpenWindow) return { skipped: 'The window needs a checkout with its packages and Electron.' };
  const folder = scratch();
  const peer = python('bench/pyfai_peer.py', folder, '1', '9');
  // pyFAI is quicker when it is given an array for its result. Both ways are compared.
  const [pyfaiMs, pyfaiIntoArrayMs] = [1000 * peer.plainCallSeconds, 1000 * peer.secondsPerFrame];
  const figures = runWindowScript('window-session.ts', folder);
  const isWithin = (peerMs: number) =>
    Object.entries(actions).every(([key, [, limit]]) => figures[key] <= limit * peerMs);
  return {
    ...figures,
    shape: peer.shape,
    pyfaiMs,
    withinLimits: isWithin(pyfaiMs),
    pyfaiIntoArrayMs,
    withinLimitsOfIntoArray: isWithin(pyfaiIntoArrayMs),
  };
}

export function describe(figures) {
  if (figures.skipped) return figures.skipped;
  const { device, shape, pyfaiMs, pyfaiIntoArrayMs, window, zoomMs } = figures;
  return [
    `${device}, a simulated ${shape.join(' × ')} frame in a window of ${window.join(' × ')}`,
    ...table([
      ...Object.entries(actions).map(([key, [name, limit]]) => [
        name,
        `${figures[key].toFixed(1)} ms`,
        `${(figures[key] / pyfaiMs).toFixed(2)} and ${(figures[key] / pyfaiIntoArrayMs).toFixed(2)} times pyFAI's; the limit is ${limit}`,
      ]),
      ['zoom', `${zoomMs.toFixed(1)} ms`, ''],
      ["pyFAI's Cython preprocessing", `${pyfaiMs.toFixed(1)} ms`, ''],
      ['the same, into a given array', `${pyfaiIntoArrayMs.toFixed(1)} ms`, ''],
    ]),
  ].join('\n');
}
