// What a recipe takes over from the frames that an earlier job wrote, besides their corrections.
import type { Geometry } from '../../../model/geometry/geometry.ts';
import { conflict, note, noticesOf, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import { isSame } from '../../../model/same.ts';
import type { History } from '../../frames/formats/history.ts';
import type { Series } from '../../frames/series/series.ts';
import { isFloat } from '../../frames/series/validity.ts';

/** Where a geometry came from is no difference. */
export function isSameGeometry(a: Geometry | null, b: Geometry | null): boolean {
  const numbers = (geometry: Geometry | null): unknown =>
    geometry && {
      ...geometry,
      source: '',
      fittedAt: null,
      detector: { ...geometry.detector, orientationSource: '', shape: null },
    };
  return isSame(numbers(a), numbers(b));
}

const isDistorted = ({ distortion, geometry }: Recipe): boolean =>
  distortion.enabled ||
  Boolean(geometry?.detector.spline ?? geometry?.detector.offsets) ||
  Boolean(geometry?.detector.panels.length);

/** The geometry that the frames had before their warp no longer says where their pixels lie. */
function afterWarp(recipe: Recipe, history: History, from: Recipe, file: string): [Recipe, Notice[]] {
  const { warp, geometry } = recipe;
  if (warp.enabled && warp.inverse) return [recipe, []];
  const again = { file, setting: 'geometry' } as const;
  const twice = conflict(
    'already-applied',
    'was warped onto ideal pixels already, so its distortion would count twice. Do without it.',
    again,
  );
  if (warp.enabled && !warp.shift && isDistorted(recipe) && isDistorted(from)) return [recipe, [twice]];
  const isOldGeometry = geometry !== null && isSameGeometry(geometry, from.geometry);
  const isOldDistortion = recipe.distortion.enabled && isSame(recipe.distortion, from.distortion);
  const ideal = {
    ...recipe,
    geometry: isOldGeometry ? (history.recipe.geometry ?? geometry) : geometry,
    distortion: isOldDistortion ? history.recipe.distortion : recipe.distortion,
  };
  const isReplaced = !isSame(ideal.geometry, geometry) || !isSame(ideal.distortion, recipe.distortion);
  return [
    ideal,
    noticesOf(
      isReplaced && note('already-applied', 'was warped, so the geometry of its warped pixels is used.', { file }),
      !from.warp.shift && isDistorted(ideal) && isDistorted(from) && twice,
    ),
  ];
}

/** Rules for raw values were applied to the raw values. The corrected ones may well be larger. */
function withoutRawRules(recipe: Recipe, { recipe: then }: History): Recipe {
  const once = <Part extends 'dummy' | 'saturation'>(part: Part): Recipe[Part] =>
    isSame(recipe[part], then[part]) ? { ...recipe[part], enabled: false } : recipe[part];
  return { ...recipe, dummy: once('dummy'), saturation: once('saturation') };
}

/** With `takesGeometry`, a recipe that has none gets that of the frames. */
export function inherit(
  given: Recipe,
  { history, dtype, source }: Series,
  takesGeometry: boolean,
): { recipe: Recipe; notices: Notice[] } {
  if (!history) return { recipe: given, notices: [] };
  const [warped, notices] = history.warpedFrom ? afterWarp(given, history, history.warpedFrom, source) : [given, []];
  const { geometry, distortion } = history.recipe;
  const placed =
    takesGeometry && !warped.geometry && geometry
      ? { ...warped, geometry, distortion: warped.distortion.enabled ? warped.distortion : distortion }
      : warped;
  return {
    recipe: isFloat(dtype) ? withoutRawRules(placed, history) : placed,
    notices: [...notices, ...history.notices.map((notice) => ({ ...notice, file: source }))],
  };
}
