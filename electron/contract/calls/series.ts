import { z } from 'zod';
import { pathSchema } from '../../model/input.ts';
import { recipeSchema } from '../../model/recipe.ts';
import { stampSchema } from '../../model/results/result.ts';
import { workSchema } from '../../model/results/work.ts';
import { layoutGuessSchema, seriesSummarySchema } from '../../model/series.ts';
import { call, nothing, texts, type CallGroup } from './call.ts';

export const seriesCalls = {
  relayed: {
    openSeries: call(recipeSchema.shape.series, seriesSummarySchema),
    /** Looks at those files of a long series that opening it left for later. */
    checkSeries: call(recipeSchema.shape.series, seriesSummarySchema),
    /** The series as its files are now, or why they cannot be read at this moment. */
    followSeries: call(
      recipeSchema.shape.series,
      z.object({ series: seriesSummarySchema, problem: z.string().optional() }),
    ),
    listDetectors: call(nothing, z.array(z.object({ name: z.string(), family: z.string() }))),
    /** The layouts of the catalogue's detectors that would fill a headerless file with whole frames. */
    guessLayouts: call(pathSchema, z.object({ bytes: z.int(), guesses: z.array(layoutGuessSchema) })),
    /** Fails if a file of the recipe cannot be used with its series. */
    checkRecipe: call(recipeSchema, nothing),
    /** Where the work's lost files are now, going by files that the user has chosen, and which are still lost. */
    findMoved: call(
      z.object({ work: workSchema, chosen: texts, seen: z.array(stampSchema) }),
      z.object({ moves: z.array(z.tuple([z.string(), z.string()])), missing: texts }),
    ),
    readRecipe: call(pathSchema, workSchema),
    /** The work with what its results' files say now. */
    checkResults: call(workSchema, workSchema),
    /** Makes the viewer read every file again. */
    forgetFiles: call(nothing, nothing),
    /** The identity of each basis's inputs as they are now. */
    stampInputs: call(z.array(recipeSchema), z.array(z.array(stampSchema))),
  },
  engine: {
    writeDemo: call(pathSchema, workSchema),
  },
  main: {
    openDemo: call(nothing, workSchema),
  },
} satisfies CallGroup;
