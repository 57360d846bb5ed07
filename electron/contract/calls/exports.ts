import { z } from 'zod';
import { exportResultSchema, exportSettingsSchema } from '../../model/exports.ts';
import { pathSchema } from '../../model/input.ts';
import { noticeSchema } from '../../model/notice.ts';
import { recipeSchema } from '../../model/recipe.ts';
import { workSchema } from '../../model/results/work.ts';
import { jobParams } from '../../model/jobs.ts';
import { detectorIdentitySchema } from '../../model/runs.ts';
import { call, chosenFile, jobRequestSchema, nothing, openSchema, type CallGroup } from './call.ts';

const sourceSchema = z.union([z.object({ work: workSchema }), z.object({ run: z.int() })]);
export type ExportSource = z.infer<typeof sourceSchema>;

const requestSchema = z.object({
  source: sourceSchema,
  settings: exportSettingsSchema,
  allowed: z.array(noticeSchema.shape.code),
});
export type ExportRequest = z.infer<typeof requestSchema>;

/** What an export is of. The distance tells one calibration of a detector from the next. */
const subjectSchema = z.object({ identity: detectorIdentitySchema, distance: z.number() });
export type ExportSubject = z.infer<typeof subjectSchema>;

export const lastExportSchema = subjectSchema.extend({ settings: exportSettingsSchema, directory: pathSchema });
export type LastExport = z.infer<typeof lastExportSchema>;

const correctedSchema = jobRequestSchema.extend(jobParams.correct.pick({ format: true, compress: true }).shape);

export const exportsCalls = {
  relayed: {
    /** What an export would write and lose. */
    previewExport: call(requestSchema, exportResultSchema),
  },
  engine: {
    writeExport: call(
      requestSchema.extend({
        directory: pathSchema,
        /** `own` replaces only files that are as an earlier export left them. */
        overwrite: z.union([z.boolean(), z.literal('own')]),
        open: openSchema.optional(),
      }),
      exportResultSchema,
    ),
    writeMask: call(z.object({ recipe: recipeSchema, ...chosenFile }), nothing),
    writeCorrected: call(correctedSchema.extend(chosenFile), exportResultSchema),
  },
  main: {
    /** With a subject, it is remembered as one of that detector's last exports. */
    exportCalibration: call(requestSchema.extend({ subject: subjectSchema.optional() }), exportResultSchema.nullable()),
    /** The exports of the calibration that was last exported for this detector. */
    lastExports: call(detectorIdentitySchema, z.array(lastExportSchema)),
    /** Writes the work as one of those was written. `directory` only says which. */
    repeatExport: call(
      z.object({ work: workSchema, subject: subjectSchema, directory: pathSchema }),
      exportResultSchema.nullable(),
    ),
    saveMask: call(recipeSchema, z.string().nullable()),
    exportCorrected: call(correctedSchema, exportResultSchema.nullable()),
  },
} satisfies CallGroup;
