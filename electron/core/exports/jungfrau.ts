import { FiducialError } from '../../model/errors.ts';
import { wholeFile, type Input } from '../../model/input.ts';
import { warning } from '../../model/notice.ts';
import { mapsOf } from '../../model/results/work.ts';
import { native } from '../base/native/addon.ts';
import { readPedestals } from '../correct/corrections/jungfrau-files.ts';
import { withHdf5 } from '../frames/formats/hdf5/access.ts';
import { isHdf5, openDataset, readFloats } from '../frames/read-planes.ts';
import type { Exportable } from './exportable.ts';
import { Hdf5Tree } from './hdf5-tree.ts';
import { loseMaps } from './losses.ts';
import type { PlannedExport } from './planned-export.ts';

/** What Fiducial's own pedestal files hold besides. */
async function ownPlanes({ file }: Input, name: string, length: number): Promise<Float32Array | undefined> {
  const path = `/entry/data/${name}`;
  const shape = isHdf5(file) ? withHdf5(file, (opened) => opened.node(path)?.shape) : undefined;
  return shape?.reduce((a, b) => a * b, 1) === length ? readFloats(openDataset(file, path)) : undefined;
}

/** Adds the given pedestals, or else the recipe's. Only this format reads them. */
export async function withPedestals(
  calibration: Exportable,
  given: { pedestals?: Input[]; highGain?: boolean } = {},
): Promise<Exportable> {
  const { shape, recipe, results = [] } = calibration;
  const derived = mapsOf({ results }, 'pedestals')?.maps.file;
  const inputs = [given.pedestals, recipe?.jungfrau.pedestals, derived ? [wholeFile(derived)] : []].find(
    (each) => each?.length,
  );
  if (inputs?.[0] === undefined) return calibration;
  const highGain = given.highGain ?? recipe?.jungfrau.highGain ?? false;
  const values = await readPedestals(inputs, shape, highGain);
  const noise = await ownPlanes(inputs[0], 'noise', values.length);
  const mask = await ownPlanes(inputs[0], 'pixel_mask', values.length / 3);
  return { ...calibration, pedestals: { values, noise, mask, highGain } };
}

/**
 * With four planes, jungfrau_utils takes the last for every stage of the high-gain mode. So that mode gets three, and
 * the other gets a fourth of NaN, which cannot pass for high-gain pedestals.
 */
function planesOf(stages: Float32Array, count: number): Float32Array {
  const planes = new Float32Array((count * stages.length) / 3).fill(NaN);
  planes.set(stages);
  return planes;
}

export function planJungfrau(planned: PlannedExport): void {
  const { shape, pedestals, mask, geometry } = planned.content;
  if (!pedestals) {
    throw new FiducialError('bad-option', 'jungfrau_utils needs JUNGFRAU pedestals. Derive or choose them.', {
      setting: 'pedestals',
    });
  }
  const { values, noise, highGain } = pedestals;
  const pixels = shape[0] * shape[1];
  if (geometry) planned.omit('the geometry');
  loseMaps(planned, 'dark', 'flat');
  ['G0', 'G1', 'G2'].forEach((name, stage) => {
    if (!values.subarray(stage * pixels, (stage + 1) * pixels).every(Number.isNaN)) return;
    planned.notices.push(
      warning(
        'pedestal-absent',
        `There is no ${name} pedestal, so jungfrau_utils will give NaN for samples in ${name}.`,
      ),
    );
  });

  planned.add('pedestals', 'pedestals.res.h5', (file) => {
    const tree = new Hdf5Tree(file);
    const bits = new BigInt64Array(pixels).map((_, at) => {
      const isBad = (mask?.[at] ?? 0) !== 0 || Number.isNaN(values[at]);
      return BigInt(isBad || (pedestals.mask?.[at] ?? 0) !== 0);
    });
    const count = highGain ? 3 : 4;
    // It calls its pedestals gains.
    tree.array('gains', [count, ...shape], planesOf(values, count));
    tree.array('gainsRMS', [count, ...shape], noise && planesOf(noise, count));
    tree.array('pixel_mask', shape, bits);
    native.writeHdf5(tree.contents);
  });
}
