import { z } from 'zod';
import type { Input } from '../input.ts';
import { jobNames, jobParams, type JobName, type MapJob } from '../jobs.ts';
import { visitFiles, type KeyPath } from '../map-inputs.ts';
import { recipeSchema, type Recipe } from '../recipe.ts';
import { isSame } from '../same.ts';
import { resultSchema, type FitResult, type MapsResult, type Result } from './result.ts';

/** A recipe with its results, at most one of each job. The window edits one, and a run is one that was saved. */
export const workSchema = z.object({ recipe: recipeSchema, results: z.array(resultSchema) });
export type Work = z.infer<typeof workSchema>;

export const workOf = (recipe: Recipe): Work => ({ recipe, results: [] });

export const resultOf = ({ results }: Pick<Work, 'results'>, job: JobName): Result | undefined =>
  results.find((result) => result.job === job);

export const hasMaps = (result?: Result): result is MapsResult => result?.maps !== undefined;

export function mapsOf(work: Pick<Work, 'results'>, job: MapJob): MapsResult | undefined {
  const result = resultOf(work, job);
  return hasMaps(result) ? result : undefined;
}

/** The fit that the recipe's geometry came from, edited since or not. */
export function fitOf({ recipe, results }: Work): FitResult | undefined {
  return results.find(
    (result): result is FitResult =>
      result.fitted !== undefined && result.fitted.geometry.source === recipe.geometry?.source,
  );
}

/** In place of any earlier result of that job. */
export function withResult({ recipe, results }: Work, result: Result): Work {
  const all = [...results.filter(({ job }) => job !== result.job), result];
  return { recipe, results: jobNames.flatMap((name) => all.filter(({ job }) => job === name)) };
}

/** Without what only describes an output file, or a geometry that has been replaced. */
export function withLastingResults(work: Work): Work {
  return { recipe: work.recipe, results: work.results.filter((result) => hasMaps(result) || result === fitOf(work)) };
}

/** For work that moves to other frames, which have their own statistics, frames to leave out, conflicts and ring points. */
export function onOtherSeries({ recipe, results }: Work, series: Recipe['series']): Work {
  const maps = { ...recipe.maps, statistics: { ...recipe.maps.statistics, leftOut: [] } };
  const calibration = isSame(recipe.series.files, series.files)
    ? recipe.calibration
    : { ...recipe.calibration, picks: [], removed: [], others: [], roughDistance: null, roughCentre: null };
  return {
    recipe: { ...recipe, series, maps, calibration, values: { table: null }, allowed: [] },
    results: results.filter(({ job }) => job !== 'reduce'),
  };
}

/** The work with every file that it or its results name passed through `move`. */
export function withFilesMoved(work: Work, move: (file: string) => string): Work {
  const visit = (value: unknown, _path: KeyPath, isPlainPath: boolean): unknown =>
    isPlainPath ? move(value as string) : { ...(value as Input), file: move((value as Input).file) };
  const { recipe, results } = visitFiles(workSchema, work, visit) as Work;
  const withParams = (result: Result): Result => ({
    ...result,
    params: visitFiles(jobParams[result.job], result.params, visit) as Result['params'],
  });
  return { recipe, results: results.map(withParams) };
}
