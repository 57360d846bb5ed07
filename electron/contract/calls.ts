import { z } from 'zod';
import { deviceIdSchema, deviceListSchema } from './devices.ts';
import { failureSchema } from './errors.ts';
import { geometrySchema, inputSchema, recipeSchema } from './recipe.ts';
import { runNameSchema, runSummarySchema, snapshotSchema } from './runs.ts';
import { seriesSummarySchema } from './series.ts';
import { frameRequestSchema, guideSchema, pictureSchema, pixelReportSchema, viewRequestSchema } from './view.ts';

export interface Call {
  input: z.ZodType;
  output: z.ZodType;
}
export type Input<C extends Call> = z.output<C['input']>;
export type Output<C extends Call> = z.output<C['output']>;

function call<I extends z.ZodType, O extends z.ZodType>(input: I, output: O): { input: I; output: O } {
  return { input, output };
}

const nothing = z.undefined();
const texts = z.array(z.string());
const onDevice = z.object({ recipe: recipeSchema, device: deviceIdSchema });

export const exportResultSchema = z.object({
  files: z.record(z.string(), z.string()),
  lost: z.array(z.object({ what: z.string(), maxErrorPixels: z.number() })),
  warnings: texts,
});
export type ExportResult = z.infer<typeof exportResultSchema>;

/** The window's calls that the main process passes on to the engine as they are. None of them writes a file. */
export const relayedCalls = {
  listDevices: call(nothing, deviceListSchema),
  openSeries: call(z.array(inputSchema).min(1), seriesSummarySchema),
  /** Fails if a file of the recipe cannot be used with its series. */
  checkRecipe: call(recipeSchema, nothing),
  readRecipe: call(inputSchema, recipeSchema),
  readPoni: call(inputSchema, z.object({ geometry: geometrySchema, warnings: texts })),
  renderView: call(viewRequestSchema, pictureSchema),
  inspectPixel: call(frameRequestSchema.extend({ row: z.int().min(0), column: z.int().min(0) }), pixelReportSchema),
  /** One guide for each geometry, all at the same angles: those of the image's strongest rings. */
  traceGuides: call(frameRequestSchema.extend({ geometries: z.array(geometrySchema).min(1) }), z.array(guideSchema)),
};

/** What the main process asks of the engine. */
export const engineCalls = {
  ...relayedCalls,
  writeDemo: call(inputSchema, recipeSchema),
  takeSnapshot: call(recipeSchema, snapshotSchema),
  writeExport: call(
    z.object({ snapshot: snapshotSchema, directory: inputSchema, overwrite: z.boolean() }),
    exportResultSchema,
  ),
  writeCorrected: call(onDevice.extend({ file: inputSchema }), exportResultSchema),
};
export type EngineCalls = typeof engineCalls;

export const filePurposes = ['series', 'folder', 'dark', 'flat', 'variance', 'mask', 'poni', 'recipe'] as const;
export type FilePurpose = (typeof filePurposes)[number];

/** What the window may ask. It never names a place to write: the main process asks the user. Null is a cancelled dialog. */
export const windowCalls = {
  ...relayedCalls,
  startupFiles: call(nothing, texts),
  chooseFiles: call(z.enum(filePurposes), texts),
  openDemo: call(nothing, recipeSchema),
  saveRun: call(onDevice.extend({ name: runNameSchema }), runSummarySchema),
  listRuns: call(nothing, z.array(runSummarySchema)),
  openRun: call(z.int(), z.object({ run: runSummarySchema, recipe: recipeSchema, warnings: texts })),
  exportForPyfai: call(recipeSchema, exportResultSchema.nullable()),
  exportCorrected: call(onDevice, exportResultSchema.nullable()),
  cancelJob: call(nothing, nothing),
};
export type WindowCalls = typeof windowCalls;

export const replySchema = z.union([z.object({ failure: failureSchema }), z.object({ value: z.unknown().optional() })]);
export type Reply = z.infer<typeof replySchema>;

export const progressSchema = z.object({ done: z.int(), total: z.int() });
export type Progress = z.infer<typeof progressSchema>;

export const menuCommands = [
  'open',
  'openFolder',
  'openRecipe',
  'openDemo',
  'saveRun',
  'export',
  'undo',
  'redo',
] as const;
export type MenuCommand = (typeof menuCommands)[number];

/** What the main process tells the window unasked. */
export const windowEventSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('menu'), command: z.enum(menuCommands) }),
  progressSchema.extend({ kind: z.literal('progress') }),
  z.object({ kind: z.literal('engine-stopped'), exitCode: z.int() }),
]);
export type WindowEvent = z.infer<typeof windowEventSchema>;
