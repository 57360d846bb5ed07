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

/** jungfrau_utils' planes are G0, G1, G2 and the high-gain G0. The one that was not measured is NaN. */
function fourPlanes(stages: Float32Array, highGain: boolean): Float32Array {
  const pixels = stages.length / 3;
  const planes = new Float32Array(4 * pixels).fill(NaN);
  planes.set(stages.subarray(0, pixels), highGain ? 3 * pixels : 0);
  planes.set(stages.subarray(pixels), pixels);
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
    const bits = new Uint32Array(pixels).map((_, at) => {
      const isBad = (mask?.[at] ?? 0) !== 0 || Number.isNaN(values[at]);
      return Number(isBad || (pedestals.mask?.[at] ?? 0) !== 0);
    });
    // It calls its pedestals gains.
    tree.array('gains', [4, ...shape], fourPlanes(values, highGain));
    tree.array('gainsRMS', [4, ...shape], noise && fourPlanes(noise, highGain));
    tree.array('pixel_mask', shape, bits);
    native.writeHdf5(tree.contents);
  });
}
