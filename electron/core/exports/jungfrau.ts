import { FiducialError } from '../../contract/errors.ts';
import { native } from '../native/module.ts';
import type { Draft } from './draft.ts';
import { Hdf5Tree } from './hdf5-tree.ts';
import { loseMaps } from './losses.ts';

/** jungfrau_utils' planes are G0, G1, G2 and the high-gain G0. The one that was not measured is NaN. */
function fourPlanes(stages: Float32Array, highGain: boolean): Float32Array {
  const pixels = stages.length / 3;
  const planes = new Float32Array(4 * pixels).fill(NaN);
  planes.set(stages.subarray(0, pixels), highGain ? 3 * pixels : 0);
  planes.set(stages.subarray(pixels), pixels);
  return planes;
}

export function draftJungfrau(draft: Draft): void {
  const { shape, pedestals, mask, geometry } = draft.calibration;
  if (!pedestals) {
    throw new FiducialError('bad-option', 'jungfrau_utils needs JUNGFRAU pedestals. Derive or choose them first.');
  }
  const { values, noise, highGain } = pedestals;
  const pixels = shape[0] * shape[1];
  if (geometry) draft.omit('the geometry');
  loseMaps(draft, 'dark', 'flat');
  ['G0', 'G1', 'G2'].forEach((name, stage) => {
    if (!values.subarray(stage * pixels, (stage + 1) * pixels).every(Number.isNaN)) return;
    draft.warnings.push(`There is no ${name} pedestal, so jungfrau_utils will give NaN for samples in ${name}.`);
  });

  draft.add('pedestals', 'pedestals.res.h5', (file) => {
    const tree = new Hdf5Tree(file);
    const isBad = (at: number): boolean => Boolean(mask?.[at] || pedestals.mask?.[at]) || Number.isNaN(values[at]);
    // It calls its pedestals gains.
    tree.array('gains', [4, ...shape], fourPlanes(values, highGain));
    tree.array('gainsRMS', [4, ...shape], noise && fourPlanes(noise, highGain));
    tree.array(
      'pixel_mask',
      shape,
      new Uint32Array(pixels).map((_, at) => Number(isBad(at))),
    );
    native.writeHdf5(tree.contents);
  });
}
