import type { Recipe } from '../../../model/recipe.ts';
import type { FrameRange } from '../../../model/recipe/maps.ts';
import type { Dataset } from '../../frames/maps-file.ts';
import type { Gathered } from './gather.ts';

/** What the statistics of a series rest on, whether they come from frames or from partials. */
export interface Reduced extends Pick<Gathered, 'totals' | 'median' | 'clipped' | 'notices'> {
  recipe: Recipe;
  /** The frames that were added. */
  used: FrameRange[];
  exposure?: number;
  simulated: boolean;
  files: string[];
  /** The largest raw value that is not saturated, where the samples are raw values. */
  largestValid?: number;
  /** What the next job needs to know of the frames. */
  record: Dataset[];
}
