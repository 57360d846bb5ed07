import type { Report } from './map-results.ts';
import type { Recipe } from './recipe.ts';

export const mapUses = ['dark', 'flat', 'defects', 'response', 'pedestals'] as const;
export type MapUse = (typeof mapUses)[number];

/** The edit that puts a part of a derived file to use, or undefined if the file has no such part. */
export function editUsing(use: MapUse, recipe: Recipe, file: string, report: Report): Partial<Recipe> | undefined {
  const { maps, defects, transfer, kind } = report;
  switch (use) {
    case 'dark':
    case 'flat':
      return maps[use] && { [use]: { enabled: true, file, variance: null } };
    case 'defects':
      return defects && { mask: { ...recipe.mask, defects: `${file}::/entry/data/pixel_mask` } };
    case 'response':
      return (
        transfer && {
          noise: { ...recipe.noise, gain: transfer.gain.value, readNoise: transfer.readNoise.value },
          linearity: { enabled: transfer.coefficients.length > 0, coefficients: transfer.coefficients },
        }
      );
    case 'pedestals': {
      const jungfrau = { ...recipe.jungfrau, pedestals: [file], enabled: recipe.jungfrau.gains.length > 0 };
      return kind === 'pedestals' ? { jungfrau } : undefined;
    }
  }
}

export function withResult(recipe: Recipe, kind: Report['kind'], file: string | null): Pick<Recipe, 'maps'> {
  return { maps: { ...recipe.maps, results: { ...recipe.maps.results, [kind]: file } } };
}

/** The recipe with all of a derived file in use. */
export function recipeUsing(recipe: Recipe, file: string, report: Report): Recipe {
  const edits = mapUses.map((use) => editUsing(use, recipe, file, report));
  return edits.reduce<Recipe>((edited, edit) => ({ ...edited, ...edit }), {
    ...recipe,
    ...withResult(recipe, report.kind, file),
  });
}

/** For a recipe that moves to other frames, which have their own statistics and their own frames to leave out. */
export function mapsForOtherSeries({ maps }: Recipe): Recipe['maps'] {
  return { ...maps, statistics: { ...maps.statistics, leftOut: [] }, results: { ...maps.results, statistics: null } };
}
