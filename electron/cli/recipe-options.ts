import type { Command } from 'commander';
import { readWork } from '../core/base/files/recipe-file.ts';
import type { Preparer } from '../core/correct/preparer.ts';
import { checkStatedOrientation, settleConventions } from '../core/correct/settle-conventions.ts';
import { mayBeForFlippedRows } from '../core/instrument/files/geometry/read-geometry.ts';
import { noticesOf, type Notice } from '../model/notice.ts';
import { newRecipe, type Recipe } from '../model/recipe.ts';
import { workOf, type Work } from '../model/results/work.ts';
import { isSame } from '../model/same.ts';
import { parseInputs } from './option-values.ts';
import { needs } from './options/flags.ts';
import { geometryFlags, settingsFrom, type GeometryCorrectionOptions } from './options/geometry.ts';
import { mapsFlags, type MapsOptions } from './options/maps.ts';
import { motionFlags, type MotionOptions } from './options/motions.ts';
import { scalingFlags, type ScalingOptions } from './options/scaling.ts';
import { seriesFlags, type SeriesOptions } from './options/series.ts';
import { warpFlags, type WarpOptions } from './options/warp.ts';

export type RecipeOptions = { recipe?: string } & SeriesOptions &
  GeometryCorrectionOptions &
  MotionOptions &
  MapsOptions &
  WarpOptions &
  ScalingOptions;

const correctionFlags = [geometryFlags, motionFlags, mapsFlags, warpFlags, scalingFlags];

export function addSeriesOptions(command: Command): Command {
  command
    .argument('[files...]', 'one series: files, a folder or a master; file.h5::/path picks a dataset')
    .option('--recipe <file>', 'repeat what the window saved; files and flags override it');
  seriesFlags.add(command);
  return command;
}

export function addCorrectionOptions(command: Command): Command {
  for (const flags of correctionFlags) flags.add(command);
  return command;
}

/** The work that a command line describes, and what was odd about it. */
export interface Given extends Work {
  notices: Notice[];
  /** The PONI states an orientation, but its writer is known to have got that wrong. */
  doubtsOrientation?: boolean;
}

/** The recipe file, or else `base`, with the files and flags laid over it. */
export function workFrom(files: string[], options: RecipeOptions, base?: Work): Given {
  const inputs = parseInputs(files);
  const start = options.recipe === undefined ? base : readWork(options.recipe);
  if (!start && files.length === 0) throw needs('This command', 'image files or --recipe');
  const { results, ...work } = start ?? workOf(newRecipe(inputs));
  let recipe = files.length > 0 ? { ...work.recipe, series: { ...work.recipe.series, files: inputs } } : work.recipe;
  // A table's rows are those of one series.
  if (!isSame(recipe.series.files, work.recipe.series.files)) recipe = { ...recipe, values: { table: null } };
  const { notices, ...set } = settingsFrom(options, recipe);
  recipe = set.recipe;
  for (const flags of [seriesFlags, ...correctionFlags])
    recipe = { ...recipe, ...flags.apply(recipe, options, notices) };
  const { poni, poniFlipRows } = options;
  const isTakenAsStated = poniFlipRows === undefined && recipe.geometry?.detector.orientationSource === 'stated';
  return {
    recipe,
    results,
    notices,
    doubtsOrientation: poni !== undefined && isTakenAsStated && mayBeForFlippedRows(recipe.geometry?.source ?? poni),
  };
}

/** The work once the files' conventions and the frames have settled what the flags leave open. */
export async function settled(given: Given, preparer?: Preparer): Promise<Given> {
  const { recipe, notices } = await settleConventions(given, preparer);
  const doubts =
    given.doubtsOrientation && recipe.geometry && (await checkStatedOrientation(recipe, recipe.geometry, preparer));
  return { recipe, results: given.results, notices: noticesOf(given.notices, notices, doubts) };
}

export const edited = (given: Given, change: Partial<Recipe>): Given => ({
  ...given,
  recipe: { ...given.recipe, ...change },
});
