import type { Command } from 'commander';
import { newRecipe, type Recipe } from '../contract/recipe.ts';
import { readRecipe, withAbsolutePaths } from '../core/recipe/recipe-file.ts';
import { needs } from './options/flags.ts';
import { geometryFlags, type GeometryCorrectionOptions } from './options/geometry.ts';
import { mapsFlags, type MapsOptions } from './options/maps.ts';
import { seriesFlags, type SeriesOptions } from './options/series.ts';
import { warpFlags, type WarpOptions } from './options/warp.ts';

export type RecipeOptions = { recipe?: string } & SeriesOptions & GeometryCorrectionOptions & MapsOptions & WarpOptions;

const correctionFlags = [geometryFlags, mapsFlags, warpFlags];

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

/** The recipe file, if any, with the files and flags laid over it. */
export function recipeFrom(files: string[], options: RecipeOptions): { recipe: Recipe; warnings: string[] } {
  if (files.length === 0 && options.recipe === undefined) throw needs('This command', 'image files or --recipe');
  const base = options.recipe === undefined ? newRecipe(files) : readRecipe(options.recipe);
  let recipe = files.length > 0 ? { ...base, series: { ...base.series, files } } : base;
  const warnings: string[] = [];
  for (const flags of [seriesFlags, ...correctionFlags])
    recipe = { ...recipe, ...flags.apply(recipe, options, warnings) };
  return { recipe: withAbsolutePaths(recipe, process.cwd()), warnings };
}
