import { runMapSchema, type runsCalls } from '../../contract/calls/runs.ts';
import { existsSync } from '../../core/base/files/on-disk.ts';
import { importBundle, writeBundle } from '../../core/runs/bundle.ts';
import { changesSince, compareRuns } from '../../core/runs/compare.ts';
import { reopen } from '../../core/runs/reopen.ts';
import { writeReport } from '../../core/runs/report/report.ts';
import { rerun } from '../../core/runs/rerun.ts';
import { saveRun } from '../../core/runs/save.ts';
import { shownMap } from '../../core/runs/shown-map.ts';
import { RunStore } from '../../core/runs/store.ts';
import { verifyStore } from '../../core/runs/verify.ts';
import { registerMap } from '../../core/view/map-sources.ts';
import { withLastingResults } from '../../model/results/work.ts';
import { callerOf, devicesWithIds, guardOf, type EngineHandlers } from './context.ts';

// Whatever touches a run's maps is done here, so that they never cross between processes.
const store = new RunStore();

registerMap('run', { settings: runMapSchema, followsFrame: false, compute: (map) => shownMap(store, map) });

export const runsHandlers: EngineHandlers<typeof runsCalls> = {
  async storeRun({ work, devices, label, branchOf }) {
    const parent = branchOf === null ? undefined : ({ uuid: branchOf, relation: 'branch' } as const);
    return saveRun(store, withLastingResults(work), { label, parent, devices: await devicesWithIds(...devices) });
  },

  async openRun(id) {
    const found = await store.find(id);
    const { recipe, results, notices } = await reopen(store, found);
    const hasFrames = recipe.series.files.every((input) => existsSync(input.file));
    return { run: found.run, work: withLastingResults({ recipe, results }), notices, hasFrames };
  },

  storeRerun: async ({ id, device }, control) => rerun(store, await store.find(id), await callerOf([device], control)),
  compareRuns: async ([a, b]) => (await compareRuns(store, a, b)).comparison,
  changesSince: ({ id, work }) => changesSince(store, id, work),
  verifyRuns: (_input, control) => verifyStore(store, control),
  readBundle: (file) => importBundle(store, file),
  writeBundle: async ({ ids, file, open }) => void (await writeBundle(store, ids, file, guardOf(open))),
  writeReport: async ({ id, file, open }) => void (await writeReport(store, id, file, guardOf(open))),
};
