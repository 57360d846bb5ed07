import { changedInputs } from '../../core/runs/changed-inputs.ts';
import { RunStore } from '../../core/runs/store.ts';
import type { runsCalls } from '../../contract/calls/runs.ts';
import type { MainContext, MainHandlers } from './context.ts';

export function runsHandlers({ engine }: MainContext): MainHandlers<typeof runsCalls> {
  const store = new RunStore();
  return {
    listRuns: () => store.list(),

    async saveRun({ name, recipe, device }) {
      const snapshot = await engine.call('takeSnapshot', recipe);
      const { devices } = await engine.call('listDevices', undefined);
      return store.save(name, devices.find(({ id }) => id === device)?.name ?? device, snapshot);
    },

    async openRun(id) {
      const { run, snapshot } = await store.find(id);
      return { run, recipe: snapshot.recipe, warnings: changedInputs(snapshot.inputs) };
    },
  };
}
