import { z } from 'zod';
import { inputSchema, recipeSchema } from '../recipe.ts';
import { layoutGuessSchema, seriesSummarySchema } from '../series.ts';
import { call, nothing, type CallGroup } from './call.ts';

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
    guessLayouts: call(inputSchema, z.object({ bytes: z.int(), guesses: z.array(layoutGuessSchema) })),
    /** Fails if a file of the recipe cannot be used with its series. */
    checkRecipe: call(recipeSchema, nothing),
    readRecipe: call(inputSchema, recipeSchema),
  },
  engine: {
    writeDemo: call(inputSchema, recipeSchema),
  },
  main: {
    openDemo: call(nothing, recipeSchema),
  },
} satisfies CallGroup;
