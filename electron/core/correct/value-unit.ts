import { unitOf } from './corrections/jungfrau.ts';
import type { Prepared } from './prepared.ts';

/** Of corrected values, whichever job applied each correction. A flat and the other relative divisors leave it as it is. */
export function valueUnitOf({ recipe, series }: Prepared): string {
  const recipeWith = (key: 'jungfrau' | 'absoluteScale' | 'normalize' | 'solidAngle'): typeof recipe | undefined =>
    recipe[key].enabled ? recipe : series.history?.corrections.findLast((applied) => applied.key === key)?.recipe;
  const scaled = recipeWith('absoluteScale');
  if (scaled) return scaled.absoluteScale.unit || 'arb. units';
  const perSteradian = recipeWith('solidAngle')?.solidAngle.absolute ? '/sr' : '';
  return `${recipeWith('normalize') ? 'normalised ' : ''}${unitOf(recipeWith('jungfrau') ?? recipe)}${perSteradian}`;
}
