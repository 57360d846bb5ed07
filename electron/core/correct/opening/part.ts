import type { Notice } from '../../../model/notice.ts';
import type { Recipe, Shape } from '../../../model/recipe.ts';
import type { Distortion } from '../../base/native/geometry.ts';
import type { OpenedSeries } from './opener.ts';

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
  notices: Notice[];
}
