import { dirname, resolve } from 'node:path';
import { FiducialError } from '../../contract/errors.ts';
import { recipeSchema, recipeVersion, type Recipe } from '../../contract/recipe.ts';
import { absoluteInput } from '../files/inputs.ts';
import { readJson } from '../files/text.ts';
import { mapInputs } from './map-inputs.ts';

function recipeFromJson(json: unknown, source: string): Recipe {
  const refuse = (cause: string): FiducialError => new FiducialError('bad-recipe', `${source}: ${cause}.`);
  const version = (json as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > recipeVersion) {
    throw refuse(`is a recipe of version ${version}, and this Fiducial reads up to ${recipeVersion}. Use a newer one`);
  }
  const parsed = recipeSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 5).map(({ path, message }) => [...path, ` ${message}`].join(':'));
  throw refuse(`is not a valid recipe (${problems.map((problem) => problem.trim()).join('; ')})`);
}

/** `source` names where the text came from. */
export function parseRecipe(text: string, source: string): Recipe {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new FiducialError('bad-recipe', `${source}: is not valid JSON (${(error as Error).message}).`);
  }
  return recipeFromJson(json, source);
}

export function withAbsolutePaths(recipe: Recipe, folder: string): Recipe {
  return mapInputs(recipe, (input) => absoluteInput(input, folder));
}

/** Relative paths start at the recipe's own folder. */
export function readRecipe(file: string): Recipe {
  return withAbsolutePaths(recipeFromJson(readJson(file, 'a recipe', 'bad-recipe'), file), dirname(resolve(file)));
}

export function formatRecipe(recipe: Recipe): string {
  return `${JSON.stringify(recipe, null, 2)}\n`;
}
