// Kept work is written as in a recipe file, so one reader takes both, of any version.
import { z } from 'zod';
import { keptWorkSchema, type KeptWork } from '../contract/calls/kept-work.ts';
import { workFromJson, workToJson } from '../core/base/files/recipe-file.ts';
import { chosenHome } from '../core/base/home.ts';
import { appVersion } from '../core/base/version.ts';
import { storeFolder } from '../core/site/store-place.ts';
import { noticesSchema } from '../model/notice.ts';
import { seriesSummarySchema } from '../model/series.ts';

const { shape } = keptWorkSchema;

/** Undefined for the home's own store, which moves with the home. */
const storeInUse = (): string | undefined => (storeFolder() === chosenHome() ? undefined : storeFolder());

/** The defaults are for the file of release 0.1.0. */
const storedSchema = keptWorkSchema.omit({ id: true, results: true }).extend({
  recipe: z.unknown(),
  seen: shape.seen.default([]),
  // What was said about the series is said again when it is opened.
  series: seriesSummarySchema.extend({ notices: noticesSchema.default([]) }),
  editedAt: shape.editedAt.optional(),
  isUnsaved: shape.isUnsaved.optional(),
  isOpen: shape.isOpen.default(true),
  undo: shape.undo.default([]),
  redo: shape.redo.default([]),
  appVersion: z.string().optional(),
  /** The process that wrote it. */
  holder: z.string().optional(),
  /** The store in which its runs have their numbers. */
  store: z.string().optional(),
});

export const workFileSchema = storedSchema
  .transform(({ recipe, appVersion: writer, store, ...rest }) => ({
    ...rest,
    ...workFromJson(recipe, 'The kept work'),
    isUnsaved: rest.isUnsaved ?? rest.run === undefined,
    // The steps of undo are changes to the page's own values, which another release may lay out otherwise.
    ...(writer !== appVersion && { undo: [], redo: [] }),
    // In another store the same number is another run, and no run holds this work.
    ...(store !== storeInUse() && { run: undefined, refitOf: undefined, undo: [], redo: [] }),
    ...(store !== storeInUse() && rest.run && { isUnsaved: true }),
  }))
  .nullable();

export function workFileOf({ recipe, results, ...rest }: KeptWork, holder: string): object {
  return { ...rest, id: undefined, appVersion, holder, store: storeInUse(), recipe: workToJson({ recipe, results }) };
}
