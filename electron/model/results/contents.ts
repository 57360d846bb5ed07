import { correctionsOn } from '../corrections.ts';
import { maskFilesOf } from '../recipe/mask.ts';
import { hasMaps, type Work } from './work.ts';

/** What a work holds besides its frames, in a few words each. */
export function contentsOf({ recipe, results }: Work): string[] {
  const { mask, geometry } = recipe;
  return [
    mask.shapes.length + mask.rules.length + maskFilesOf(mask).length > 0 && 'mask',
    results.some(hasMaps) && 'maps',
    geometry && 'geometry',
    correctionsOn(recipe).length > 0 && 'corrections',
  ].filter((part) => typeof part === 'string');
}
