import type { Device } from '../../contract/devices.ts';
import type { RunLabel, RunSummary } from '../../contract/runs.ts';
import type { JobOptions } from '../native/run-job.ts';
import { Preparer } from '../recipe/preparer.ts';
import type { Run } from './contents.ts';
import { reopen } from './reopen.ts';
import { takeSnapshot } from './snapshot.ts';
import type { RunStore } from './store.ts';

export const deviceNames = (devices: Device[]): string => devices.map(({ name }) => name).join(', ');

export function rerunLabel({ name, tags, serialNumber }: RunSummary): RunLabel {
  return {
    name: `${name.replace(/ \(rerun\)$/, '').slice(0, 190)} (rerun)`,
    tags,
    serialNumber: serialNumber?.slice(0, 200) || undefined,
  };
}

/** Reads the inputs as they are now, works the maps, the mask and the fit out again, and saves that as a new run. */
export async function rerun(
  store: RunStore,
  found: Run,
  options: JobOptions & { devices: Device[]; label?: RunLabel },
): Promise<{ run: RunSummary; warnings: string[] }> {
  const { devices, label = rerunLabel(found.run), signal } = options;
  const { recipe, warnings } = await reopen(store, found, 'as now');
  // A preparer that remembers nothing.
  const prepared = await new Preparer().prepare(recipe);
  const snapshot = await takeSnapshot(prepared, { flags: found.snapshot.flags });
  signal?.throwIfAborted();
  const parent = { uuid: found.run.uuid, relation: 'rerun' } as const;
  const run = await store.save(label, snapshot, { device: deviceNames(devices), job: found.run.job, parent });
  return { run, warnings };
}
