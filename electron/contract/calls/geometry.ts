import { z } from 'zod';
import { failureSchema } from '../../model/errors.ts';
import { geometrySchema } from '../../model/geometry/geometry.ts';
import { pathSchema } from '../../model/input.ts';
import { noticesSchema } from '../../model/notice.ts';
import { recipeSchema } from '../../model/recipe.ts';
import { phaseSchema } from '../../model/recipe/calibrant.ts';
import { workSchema } from '../../model/results/work.ts';
import { ringEvidenceSchema } from '../../model/summaries/ring-evidence.ts';
import { frameRequestSchema, guideSchema } from '../view.ts';
import { call, finishedSchema, jobRequestSchema, type CallGroup } from './call.ts';

export const geometryCalls = {
  relayed: {
    /**
     * Reads any geometry. The recipe's frames decide an orientation that the file does not state, and which of its
     * `images` they are, if they can. `recipe` has them as panels if their names say so, and any other
     * settings that the file holds.
     */
    readPoni: call(
      z.object({ file: pathSchema, recipe: recipeSchema }),
      z.object({
        geometry: geometrySchema,
        recipe: recipeSchema,
        images: z.array(z.string()),
        notices: noticesSchema,
      }),
    ),
    /** For a file whose name would also suit frames or a recipe. */
    isGeometryFile: call(pathSchema, z.boolean()),
    /** The recipe with the row orders that its files' conventions and its frames decide. */
    settleConventions: call(workSchema, z.object({ recipe: recipeSchema, notices: noticesSchema })),
    /** One guide for each geometry, all at the same angles: those of the image's strongest rings. */
    traceGuides: call(frameRequestSchema.extend({ geometries: z.array(geometrySchema).min(1) }), z.array(guideSchema)),
    readCalibrantFile: call(pathSchema, phaseSchema),
    /** An untrustworthy result is an answer, which the panel shows with the ways out. */
    calibrate: call(jobRequestSchema, z.union([finishedSchema, z.object({ refusal: failureSchema })])),
    /** The calibrant's rings as the recipe's geometry predicts them, and as they are found near there. */
    measureRings: call(frameRequestSchema.extend({ onMean: z.boolean() }), ringEvidenceSchema),
  },
  engine: {},
  main: {},
} satisfies CallGroup;
