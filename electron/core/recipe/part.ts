import type { Recipe, Shape } from '../../contract/recipe.ts';
import type { Distortion } from '../native/geometry.ts';
import type { OpenedSeries } from '../series/opener.ts';

/** What each part of the Preparer is given. */
export interface PartInput {
  recipe: Recipe;
  opened: OpenedSeries;
  shape: Shape;
  distortion?: Distortion;
}

export interface PartResult {
  /** Every file that the part read. */
  files: string[];
  warnings: string[];
}
