import type { Recipe } from '../../contract/recipe.ts';
import type { Calibration } from '../exports/calibration.ts';
import { madeMask } from '../formats/format.ts';
import { maskOf } from './contents.ts';
import { reopen } from './reopen.ts';
import { RunStore } from './store.ts';

/** A saved run as an export needs it. None of its inputs has to exist. */
export async function savedCalibration(
  wanted: number | string,
  store = new RunStore(),
): Promise<Calibration & { recipe: Recipe }> {
  const found = await store.find(wanted);
  const { run, snapshot } = found;
  const { recipe } = await reopen(store, found);
  const { dark, flat, reasons } = await store.mapsOf(found, ['dark', 'flat', 'reasons']);
  const isOverridden = run.serialNumber !== null && run.serialNumber !== snapshot.header.serialNumber?.value;
  return {
    ...{ shape: run.shape, simulated: run.simulated, recipe, geometry: recipe.geometry },
    mask: maskOf(snapshot, store.nameOf(run)),
    unmaskedErrors: snapshot.unmaskedErrors,
    reasons: reasons instanceof Uint8Array ? [madeMask(...run.shape, reasons, "the file's own mask")] : [],
    dark: dark instanceof Float32Array ? dark : undefined,
    flat: flat instanceof Float32Array ? flat : undefined,
    header: {
      ...snapshot.header,
      ...(isOverridden && { serialNumber: { value: run.serialNumber ?? '', source: 'the run' } }),
    },
    detector: run.detector,
    dtype: snapshot.dtype ?? undefined,
    provenance: {
      ...{ id: run.uuid, name: run.name, savedAt: run.createdAt, operator: run.operator, notes: run.notes },
      inputs: snapshot.inputs.map(({ path, size, sha256 }) => ({ file: path, size, sha256 })),
    },
  };
}
