import { z } from 'zod';
import { defectCountsSchema } from '../defects.ts';
import { deviceIdSchema } from '../devices.ts';
import { binsSchema, intensitiesSchema, reportSchema } from '../map-results.ts';
import { inputSchema, recipeSchema } from '../recipe.ts';
import { derivations, thresholdsSchema } from '../recipe/maps.ts';
import { call, type CallGroup } from './call.ts';

const onDevices = z.object({ recipe: recipeSchema, devices: z.array(deviceIdSchema).min(1) });
const resultSchema = z.object({ file: inputSchema, report: reportSchema });
/** `name` is a key of the report's `maps`. */
export const derivedMapSchema = z.object({ file: inputSchema, name: z.string() });
export const thresholdedSchema = z.object({ file: inputSchema, thresholds: thresholdsSchema });

export const mapsCalls = {
  relayed: {
    /** The result goes into Fiducial's own folder, where it outlives the window. */
    deriveMaps: call(onDevices.extend({ kind: z.enum(derivations) }), resultSchema),
    /** The same maps in a new file, with the defects by the recipe's thresholds. */
    applyThresholds: call(z.object({ file: inputSchema, recipe: recipeSchema }), resultSchema),
    readMapsReport: call(inputSchema, reportSchema),
    binMap: call(derivedMapSchema, binsSchema),
    countDefects: call(
      thresholdedSchema,
      defectCountsSchema.extend({ bins: z.record(thresholdsSchema.keyof(), binsSchema) }),
    ),
    measureFrames: call(onDevices.extend({ files: z.array(inputSchema).min(1) }), intensitiesSchema),
  },
  engine: {},
  main: {
    saveMaps: call(inputSchema, z.string().nullable()),
  },
} satisfies CallGroup;
