import { z } from 'zod';
import { pointSchema } from '../../model/recipe.ts';
import {
  pictureSchema,
  pixelReportSchema,
  profileSchema,
  regionSchema,
  subjectSchema,
  tilesRequestSchema,
  tilesSchema,
  viewRequestSchema,
} from '../view.ts';
import { call, onDevice, type CallGroup } from './call.ts';

const atPixel = subjectSchema.extend({ row: z.int().min(0), column: z.int().min(0) });
const between = subjectSchema.extend({ from: pointSchema, to: pointSchema });

// To a question about what is on show, null asks for the request again, with its list of files.

/** The page asks these of the engine itself, because the way through the main process is slow, most of all for a picture. */
export const directCalls = {
  renderView: call(viewRequestSchema, pictureSchema.nullable()),
  renderTiles: call(tilesRequestSchema, tilesSchema.nullable()),
  inspectPixel: call(atPixel, pixelReportSchema.nullable()),
};
export type DirectCalls = typeof directCalls;
export const directCallNames = Object.keys(directCalls) as (keyof DirectCalls)[];

const subjectCalls = {
  measureProfile: call(between.extend({ width: z.int().min(1).max(999) }), profileSchema.nullable()),
  measureRegion: call(between, regionSchema.nullable()),
  /** The outline of the dark region about a pixel. */
  outlineShadow: call(
    atPixel.extend({ share: z.number().min(0).max(1), margin: z.int().min(0).max(100) }),
    z.array(pointSchema).nullable(),
  ),
};

export const projectionSchema = onDevice.extend({ kind: z.enum(['sum', 'max']) });
export type Projection = z.infer<typeof projectionSchema>;

export const viewCalls = {
  relayed: {
    ...subjectCalls,
    /** Makes the computed map `projection` ready, with progress. */
    projectSeries: call(projectionSchema, z.object({ frames: z.int() })),
  },
  engine: directCalls,
  main: {},
} satisfies CallGroup;
