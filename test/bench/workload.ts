import { join } from 'node:path';
import { newRecipe } from '../../electron/contract/recipe.ts';
import { emptyMask } from '../../electron/contract/recipe/mask.ts';
import { readPoni } from '../../electron/core/formats/poni-reader.ts';
import { native } from '../../electron/core/native/module.ts';
import { runJob } from '../../electron/core/native/run-job.ts';
import { Preparer } from '../../electron/core/recipe/preparer.ts';
import { selectFrames } from '../../electron/core/series/series.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';

/** A simulated EIGER2 4M series in memory, with mask, dark, flat, solid angle and polarization. */
export async function makeWorkload(distinctFrames: number, frames: number) {
  const folder = scratch();
  python('bench/simulate.py', folder, String(distinctFrames));
  const dataset = (name) => join(folder, `series.h5::/${name}`);
  const prepared = await new Preparer().prepare({
    ...newRecipe([dataset('frames')]),
    geometry: readPoni(join(folder, 'geometry.poni')).geometry,
    mask: { ...emptyMask, file: dataset('mask') },
    dark: { enabled: true, file: dataset('dark'), variance: null },
    flat: { enabled: true, file: dataset('flat'), variance: null },
    solidAngle: { enabled: true, absolute: false },
    polarization: { enabled: true, factor: 0.99, axisOffset: 0 },
  });

  const { plan } = selectFrames(prepared.series, null);
  const pixels = plan.rows * plan.columns;
  const into = new Uint32Array(distinctFrames * pixels);
  await runJob(native.readFrames, { plan, into });
  const run = { file: 'memory', source: { kind: 'memory', frames: into }, first: 0, count: distinctFrames };
  return { folder, prepared, pixels, frames, plan: { ...plan, runs: Array(frames / distinctFrames).fill(run) } };
}
