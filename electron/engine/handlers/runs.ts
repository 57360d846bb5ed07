import type { runsCalls } from '../../contract/calls/runs.ts';
import { takeSnapshot } from '../../core/runs/snapshot.ts';
import { preparer, type EngineHandlers } from './context.ts';

export const runsHandlers: EngineHandlers<typeof runsCalls> = {
  takeSnapshot: async (recipe) => takeSnapshot(await preparer.prepare(recipe)),
};
