import { existsSync } from 'node:fs';
import { runMapSchema, type runsCalls } from '../../contract/calls/runs.ts';
import { splitInput } from '../../core/files/inputs.ts';
import { importBundle, writeBundle } from '../../core/runs/bundle.ts';
import { compareRuns } from '../../core/runs/compare.ts';
import { lockingWarnings } from '../../core/runs/disk.ts';
import { reopen } from '../../core/runs/reopen.ts';
import { writeReport } from '../../core/runs/report/report.ts';
import { deviceNames, rerun } from '../../core/runs/rerun.ts';
import { shownMap } from '../../core/runs/shown-map.ts';
import { takeSnapshot } from '../../core/runs/snapshot.ts';
import { RunStore } from '../../core/runs/store.ts';
import { verifyStore } from '../../core/runs/verify.ts';
import { registerMap } from '../../core/view/map-sources.ts';
import { devicesWithIds, preparer, type EngineHandlers } from './context.ts';

// Whatever touches a run's maps is done here, so that they never cross between processes.
const store = new RunStore();

registerMap('run', { settings: runMapSchema, followsFrame: false, compute: (map) => shownMap(store, map) });

export const runsHandlers: EngineHandlers<typeof runsCalls> = {
  async storeRun({ recipe, device, label, branchOf }) {
    const snapshot = await takeSnapshot(await preparer.prepare(recipe));
    const parent = branchOf === null ? undefined : ({ uuid: branchOf, relation: 'branch' } as const);
    const run = await store.save(label, snapshot, { device: deviceNames(await devicesWithIds(device)), parent });
    return { run, warnings: lockingWarnings(store.home) };
  },

  async openRun(id) {
    const found = await store.find(id);
    const { recipe, warnings } = await reopen(store, found);
    const hasFrames = recipe.series.files.every((input) => existsSync(splitInput(input).file));
    return { run: found.run, recipe, warnings, hasFrames };
  },

  storeRerun: async ({ id, device }, job) =>
    rerun(store, await store.find(id), { ...job, devices: await devicesWithIds(device) }),
  compareRuns: async ([a, b]) => (await compareRuns(store, a, b)).comparison,
  verifyRuns: (_input, job) => verifyStore(store, job),
  readBundle: (file) => importBundle(store, file),
  // The dialog has already asked about replacing the file.
  writeBundle: async ({ ids, file }) => void (await writeBundle(store, ids, file, true)),
  writeReport: async ({ id, file }) => void (await writeReport(store, id, file, true)),
};
