import { hasFreePanels } from '../../../model/geometry/detector.ts';
import type { Recipe } from '../../../model/recipe.ts';
import { keyOf, Memo } from '../../base/memo.ts';
import { solidAngleMap } from '../../instrument/placement/angle-maps.ts';
import { tableFilesOf } from '../../instrument/placement/corner-tables.ts';
import { geometryFor, type Builder, type BuilderInput, type Built } from './builder.ts';

/** Levelling takes only what is smooth out of a flat, so that one still evens out the larger pixels. */
const evensOutSizes = ({ flat }: Recipe): boolean => flat.enabled && flat.file !== null && flat.holdsArea;

export class SolidAngleBuilder implements Builder<'solidAngle'> {
  private readonly map = new Memo<Float32Array>();

  async build({ recipe, opened, shape, distortion, before, forPatterns }: BuilderInput): Promise<Built<'solidAngle'>> {
    const geometry = geometryFor('The solid-angle correction', recipe);
    const tables = tableFilesOf(geometry.detector);
    const recipes = [recipe, ...(opened.series.history?.corrections ?? []).map((earlier) => earlier.recipe)];
    const isShared = !forPatterns && recipe.jungfrau.enabled && recipe.jungfrau.doublePixels === 'share';
    const areas = {
      withArea: !before.holdsArea || (!distortion && tables.length === 0),
      withSizes: !hasFreePanels(geometry.detector) || !(isShared || recipes.some(evensOutSizes)),
    };
    const values = await this.map.get([keyOf([geometry, shape, recipe.solidAngle, areas], ...tables), distortion], () =>
      solidAngleMap(geometry, shape, recipe.solidAngle.absolute, distortion, areas),
    );
    return { effect: { divisor: { values } } };
  }
}
