import { z } from 'zod';
import { deviceIdSchema } from '../../model/devices.ts';
import { inputSchema, pathSchema } from '../../model/input.ts';
import { mapJobs } from '../../model/jobs.ts';
import { defectCountsSchema } from '../../model/mask/defects.ts';
import { noticesSchema } from '../../model/notice.ts';
import { recipeSchema } from '../../model/recipe.ts';
import { levelsSchema, sourceSchema, thresholdsSchema } from '../../model/recipe/maps.ts';
import { resultSchema } from '../../model/results/result.ts';
import { workSchema } from '../../model/results/work.ts';
import { binsSchema, intensitiesSchema, mapsReportSchema } from '../../model/summaries/maps.ts';
import { call, chosenFile, finishedSchema, jobRequestSchema, type CallGroup } from './call.ts';

const onDevices = z.object({ recipe: recipeSchema, devices: z.array(deviceIdSchema).min(1) });
/** `name` is a key of the report's `maps`. */
export const derivedMapSchema = z.object({ file: pathSchema, name: z.string() });
export const thresholdedSchema = z.object({ file: pathSchema, thresholds: thresholdsSchema });

export const mapsCalls = {
  relayed: {
    /** The result goes into Fiducial's own folder, where it outlives the window. */
    deriveMaps: call(
      jobRequestSchema.extend({ job: z.enum(Object.values(mapJobs)) }),
      finishedSchema.extend({ report: mapsReportSchema }),
    ),
    /** The result as it would have been with other defect limits. */
    applyThresholds: call(z.object({ result: resultSchema, thresholds: thresholdsSchema }), resultSchema),
    /** The levels as that job would take them, each with the exposure of its header. */
    listLevels: call(
      z.object({ levels: levelsSchema, job: z.enum(['dark-current', 'transfer']) }),
      z.array(z.object({ source: sourceSchema, frames: z.int(), exposure: z.number().optional() })),
    ),
    readMapsReport: call(pathSchema, mapsReportSchema),
    binMap: call(derivedMapSchema, binsSchema),
    countDefects: call(
      thresholdedSchema,
      defectCountsSchema.extend({ bins: z.record(thresholdsSchema.keyof(), binsSchema) }),
    ),
    measureFrames: call(onDevices.extend({ files: z.array(inputSchema).min(1) }), intensitiesSchema),
  },
  engine: {
    writeMaps: call(z.object({ work: workSchema, job: z.enum(Object.values(mapJobs)), ...chosenFile }), noticesSchema),
  },
  main: {
    saveMaps: call(
      z.object({ work: workSchema, job: z.enum(Object.values(mapJobs)) }),
      z.object({ file: z.string(), notices: noticesSchema }).nullable(),
    ),
  },
} satisfies CallGroup;
