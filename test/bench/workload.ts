import { join } from 'node:path';
import { native } from '../../electron/core/base/native/addon.ts';
import { runNative } from '../../electron/core/base/native/run-native.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { selectFrames } from '../../electron/core/frames/series/series.ts';
import { readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { geometryOf } from '../../electron/model/geometry/poni.ts';
import { newRecipe } from '../../electron/model/recipe.ts';
import { emptyMask } from '../../electron/model/recipe/mask.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';

/** A simulated EIGER2 4M series in memory, with mask, dark, flat, solid angle and polarization. */
export async function makeWorkload(distinctFrames: number, frames: number) {
  const folder = scratch();
  python('bench/simulate.py', folder, String(distinctFrames));
  const dataset = (name) => ({ file: join(folder, 'series.h5'), dataset: `/${name}` });
  const prepared = await new Preparer().prepare({
    ...newRecipe([dataset('frames')]),
    geometry: geometryOf(readPoni(join(folder, 'geometry.poni')).geometry),
    mask: { ...emptyMask, file: dataset('mask') },
    dark: { enabled: true, file: dataset('dark'), variance: null },
    flat: { enabled: true, file: dataset('flat'), variance: null },
    solidAngle: { enabled: true, absolute: false },
    polarization: { enabled: true, factor: 0.99, axisOffset: 0 },
  });

  const { plan } = selectFrames(prepared.series, null);
  const pixels = plan.rows * plan.columns;
  const into = new Uint32Array(distinctFrames * pixels);
  await runNative(native.readFrames, { plan, into });
  const run = { file: 'memory', source: { kind: 'memory', frames: into }, first: 0, count: distinctFrames };
  return { folder, prepared, pixels, frames, plan: { ...plan, stretches: Array(frames / distinctFrames).fill(run) } };
}
