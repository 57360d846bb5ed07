import { dirname, resolve } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { wholeFile } from '../../../model/input.ts';
import { jobParams } from '../../../model/jobs.ts';
import { newRecipe, recipeSchema, recipeVersion, type Recipe } from '../../../model/recipe.ts';
import { recipeParts } from '../../../model/results/basis.ts';
import { resultSchema, type Result } from '../../../model/results/result.ts';
import { withResult, workOf, workSchema, type Work } from '../../../model/results/work.ts';
import { isSame } from '../../../model/same.ts';
import { fromVersion1 } from './recipe-version-1.ts';
import { readJson } from './text.ts';
import { fromWritten, InvalidValue, isObject, toWritten, validated } from './written-form.ts';

const plain = newRecipe([wholeFile('none')]);

/** Most of a basis is at its defaults, which need not be written. */
function resultToJson(result: Result): unknown {
  const isSet = (part: keyof Recipe): boolean => part === 'version' || !isSame(result.basis[part], plain[part]);
  const basis = Object.fromEntries(recipeParts.filter(isSet).map((part) => [part, result.basis[part]]));
  return toWritten(resultSchema, { ...result, basis });
}

const resultsSchema = workSchema.shape.results.refine(
  (results) => new Set(results.map(({ job }) => job)).size === results.length,
  'a job has more than one',
);

/** Parameters are checked as they are read, since a rerun hands them to their job. */
function resultsFromJson(json: unknown, folder: string): Result[] {
  return fromWritten(resultsSchema, json, folder, ['results']).map((result, index) => ({
    ...result,
    params: fromWritten<Result['params']>(jobParams[result.job], result.params, folder, ['results', index, 'params']),
  }));
}

export const recipeToJson = (recipe: Recipe): object => toWritten(recipeSchema, recipe) as object;

/** A recipe's keys, and its results beside them. */
export function workToJson({ recipe, results }: Work): object {
  return { ...recipeToJson(recipe), ...(results.length > 0 && { results: results.map(resultToJson) }) };
}

/** Reads any version. `source` names where it came from, and relative paths start at `folder`. */
export function workFromJson(json: unknown, source: string, folder = '/'): Work {
  const refuse = (cause: string): FiducialError => new FiducialError('bad-recipe', `${source}: ${cause}.`);
  const version = isObject(json) ? json.version : undefined;
  if (typeof version === 'number' && version > recipeVersion) {
    throw refuse(`is a recipe of version ${version}, and this Fiducial reads up to ${recipeVersion}. Use a newer one`);
  }
  try {
    if (!isObject(json)) return workOf(validated(recipeSchema, json));
    if (version === 1) return fromVersion1(json, folder);
    const { results = [], ...settings } = json;
    const recipe = fromWritten(recipeSchema, settings, folder);
    return resultsFromJson(results, folder).reduce(withResult, workOf(recipe));
  } catch (error) {
    throw error instanceof InvalidValue ? refuse(`is not a valid recipe (${error.message})`) : error;
  }
}

export function parseWork(text: string, source: string): Work {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new FiducialError('bad-recipe', `${source}: is not valid JSON (${(error as Error).message}).`);
  }
  return workFromJson(json, source);
}

/** Relative paths start at the recipe's own folder. */
export function readWork(file: string): Work {
  return workFromJson(readJson(file, 'a recipe', 'bad-recipe'), file, dirname(resolve(file)));
}

export const formatWork = (work: Work): string => `${JSON.stringify(workToJson(work), null, 2)}\n`;
export const formatRecipe = (recipe: Recipe): string => formatWork(workOf(recipe));
