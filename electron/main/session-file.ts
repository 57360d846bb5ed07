// The work in session.json is written as in a recipe file, so one reader takes both, of any version.
import { z } from 'zod';
import { sessionSchema, type Session } from '../contract/calls/desktop.ts';
import { workFromJson, workToJson } from '../core/base/files/recipe-file.ts';
import { noticesSchema } from '../model/notice.ts';
import { seriesSummarySchema } from '../model/series.ts';

const storedSchema = sessionSchema.omit({ results: true }).extend({
  recipe: z.unknown(),
  seen: sessionSchema.shape.seen.default([]),
  // What was said about the series is said again when it is opened.
  series: seriesSummarySchema.extend({ notices: noticesSchema.default([]) }),
});

export const sessionFromJson = storedSchema
  .transform(({ recipe, ...rest }): Session => ({ ...rest, ...workFromJson(recipe, 'session.json') }))
  .nullable();

export function sessionToJson({ recipe, results, ...rest }: Session): object {
  return { ...rest, recipe: workToJson({ recipe, results }) };
}
