import { z } from 'zod';
import { recipeSchema } from '../recipe.ts';
import { runNameSchema, runSummarySchema, snapshotSchema } from '../runs.ts';
import { call, nothing, onDevice, texts, type CallGroup } from './call.ts';

export const runsCalls = {
  relayed: {},
  engine: {
    takeSnapshot: call(recipeSchema, snapshotSchema),
  },
  main: {
    saveRun: call(onDevice.extend({ name: runNameSchema }), runSummarySchema),
    listRuns: call(nothing, z.array(runSummarySchema)),
    openRun: call(z.int(), z.object({ run: runSummarySchema, recipe: recipeSchema, warnings: texts })),
  },
} satisfies CallGroup;
