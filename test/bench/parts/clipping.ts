// Sigma-clipped patterns from a compressed file, beside pyFAI's clipping of a frame in memory.
import { table } from '../../../electron/cli/output.ts';
import { integrateSeries } from '../../../electron/core/analysis/integration/integrate.ts';
import { makeMatrix } from '../../../electron/core/analysis/integration/matrix.ts';
import { Preparer } from '../../../electron/core/correct/preparer.ts';
import { readPoni } from '../../../electron/core/instrument/files/poni-reader.ts';
import { python } from '../../support/python.ts';
import { recipeFrom } from '../../support/series.ts';
import { eiger4m } from '../series.ts';
import { digits, timeSeries } from '../timing.ts';

const bins = 2000;
const mostFrames = 320;

export async function measure({ devices }) {
  const { file, poni, frames: all } = eiger4m({ device: devices[0] });
  const frames = Math.min(all, mostFrames);
  const peer = python('bench/clipping_peer.py', file, poni, String(bins));
  const results = [];
  for (const device of devices) {
    for (const split of ['bbox', 'none']) {
      const prepared = await new Preparer().prepare(
        recipeFrom({
          series: { files: [file], frames: { start: 0, end: frames } },
          geometry: readPoni(poni).geometry,
          solidAngle: { enabled: true },
          polarization: { enabled: true, factor: 0.99 },
          integration: { bins, split, clip: { enabled: true, sigma: 3 } },
        }),
      );
      const job = { prepared, matrix: await makeMatrix(prepared), devices: [device] };
      const { msPerFrame } = await timeSeries(frames, 3, (options) => integrateSeries({ ...job, ...options }));
      results.push({ device, split, msPerFrame, speedUp: (peer.secondsPerFrame * 1e3) / msPerFrame });
    }
  }
  return { peer, results };
}

export function describe({ peer, results }) {
  return table([
    [`pyFAI ${peer.version} Cython, no splitting`, `${digits(peer.secondsPerFrame * 1e3)} ms a frame`],
    ...results.map(({ device, split, msPerFrame, speedUp }) => [
      `${device.name}, splitting: ${split}`,
      `${digits(msPerFrame)} ms a frame`,
      `${digits(speedUp)} times as fast`,
    ]),
  ]).join('\n');
}
