import { inputSchema, recipeSchema } from '../recipe.ts';
import { seriesSummarySchema } from '../series.ts';
import { call, nothing, type CallGroup } from './call.ts';

export const seriesCalls = {
  relayed: {
    openSeries: call(recipeSchema.shape.series, seriesSummarySchema),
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
