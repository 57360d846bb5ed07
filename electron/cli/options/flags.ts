import type { Command } from 'commander';
import { FiducialError } from '../../model/errors.ts';
import type { Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';

/** Flags that change one part of a recipe. */
export interface RecipeFlags<Options> {
  add(command: Command): void;
  /** The fields that change when the flags are laid over `base`. Paths may be relative. */
  apply(base: Recipe, options: Options, notices: Notice[]): Partial<Recipe>;
}

export const needs = (flag: string, other: string): FiducialError =>
  new FiducialError('bad-option', `${flag} needs ${other}.`);
