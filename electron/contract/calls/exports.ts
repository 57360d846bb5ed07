import { z } from 'zod';
import { inputSchema, recipeSchema } from '../recipe.ts';
import { snapshotSchema } from '../runs.ts';
import { call, onDevice, texts, type CallGroup } from './call.ts';

export const exportResultSchema = z.object({
  files: z.record(z.string(), z.string()),
  lost: z.array(z.object({ what: z.string(), maxErrorPixels: z.number() })),
  warnings: texts,
});
export type ExportResult = z.infer<typeof exportResultSchema>;

export const exportsCalls = {
  relayed: {},
  engine: {
    writeExport: call(
      z.object({ snapshot: snapshotSchema, directory: inputSchema, overwrite: z.boolean() }),
      exportResultSchema,
    ),
    writeCorrected: call(onDevice.extend({ file: inputSchema }), exportResultSchema),
  },
  main: {
    exportForPyfai: call(recipeSchema, exportResultSchema.nullable()),
    exportCorrected: call(onDevice, exportResultSchema.nullable()),
  },
} satisfies CallGroup;
