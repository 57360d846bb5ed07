import { z } from 'zod';
import { exportResultSchema, exportSettingsSchema } from '../exports.ts';
import { inputSchema, recipeSchema } from '../recipe.ts';
import { call, onDevice, type CallGroup } from './call.ts';

const sourceSchema = z.union([z.object({ recipe: recipeSchema }), z.object({ run: z.int() })]);
export type ExportSource = z.infer<typeof sourceSchema>;

const requestSchema = z.object({ source: sourceSchema, settings: exportSettingsSchema });
export type ExportRequest = z.infer<typeof requestSchema>;

export const exportsCalls = {
  relayed: {
    /** What an export would write and lose. */
    previewExport: call(requestSchema, exportResultSchema),
  },
  engine: {
    writeExport: call(requestSchema.extend({ directory: inputSchema, overwrite: z.boolean() }), exportResultSchema),
    writeCorrected: call(onDevice.extend({ file: inputSchema }), exportResultSchema),
  },
  main: {
    exportCalibration: call(requestSchema, exportResultSchema.nullable()),
    exportCorrected: call(onDevice, exportResultSchema.nullable()),
  },
} satisfies CallGroup;
