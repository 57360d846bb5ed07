import type { Dtype, Header } from '../../contract/series.ts';
import { reopen } from './reopen.ts';
import { calibrationOf, type MaskedGeometry } from './snapshot.ts';
import { RunStore } from './store.ts';

export interface SavedCalibration extends MaskedGeometry {
  dark?: Float32Array;
  flat?: Float32Array;
  header: Header;
  detector: string | null;
  dtype?: Dtype;
  provenance: {
    id: string;
    name: string;
    savedAt: string;
    operator: string;
    notes: string;
    inputs: { file: string; size: number; sha256: string | null }[];
  };
}

/** A saved run as an export needs it. None of its inputs has to exist. */
export async function savedCalibration(wanted: number | string, store = new RunStore()): Promise<SavedCalibration> {
  const found = await store.find(wanted);
  const { run, snapshot } = found;
  const { recipe } = await reopen(store, found);
  const { dark, flat } = await store.mapsOf(found, ['dark', 'flat']);
  const isOverridden = run.serialNumber !== null && run.serialNumber !== snapshot.header.serialNumber?.value;
  return {
    ...calibrationOf({ ...snapshot, recipe }),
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
