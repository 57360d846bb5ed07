import { correctionNamed, type CorrectionKey } from '../../../model/corrections.ts';
import { conflict, noticesOf, type Notice } from '../../../model/notice.ts';
import { newRecipe, type Recipe } from '../../../model/recipe.ts';
import { isSame } from '../../../model/same.ts';
import { withUnit } from '../../../model/units/quantities.ts';
import { extremesOf } from '../../frames/series/file-facts.ts';
import { knownFrames, readLike, requireShape, type Series } from '../../frames/series/series.ts';
import type { Builder, BuilderInput, Built } from './builder.ts';

/** The corrections that come before the background is subtracted. The others divide the difference. */
const earlyKeys = ['jungfrau', 'dark', 'linearity', 'normalize'] as const;

/** The same detector and the same early corrections, for the background's frames. */
function recipeOfBackground(recipe: Recipe, series: Series): Recipe {
  const { background, markers, dummy, saturation, noise, geometry } = recipe;
  const plain = newRecipe(background.files.map((input) => readLike(series, input, 'dark')));
  return {
    ...{ ...plain, markers, dummy, saturation, noise },
    ...Object.fromEntries(earlyKeys.map((key) => [key, recipe[key]])),
    series: { ...plain.series, detector: recipe.series.detector },
    values: { table: background.table },
    // Its pixels are taken off as they are, wherever the detector stood.
    geometry: geometry && { ...geometry, pose: { ...geometry.pose, motions: [] } },
  };
}

/** What a series will have had by the time of the subtraction. */
function treatmentOf({ history }: Series, recipe: Recipe): Partial<Record<CorrectionKey, unknown>> {
  const now = earlyKeys.filter((key) => recipe[key].enabled && (key !== 'normalize' || recipe[key].by.length > 0));
  return Object.fromEntries<unknown>([
    ...now.map((key) => [key, true] as const),
    ...(history?.corrections ?? []).map(
      ({ key, fingerprint }) => [key, earlyKeys.some((early) => early === key) || fingerprint] as const,
    ),
  ]);
}

function unlikeTreatment(frames: Series, background: Series, recipe: Recipe): Notice | false {
  const [ours, theirs] = [treatmentOf(frames, recipe), treatmentOf(background, recipe)];
  const key = (Object.keys({ ...ours, ...theirs }) as CorrectionKey[]).find(
    (each) => !isSame(ours[each], theirs[each]),
  );
  if (!key) return false;
  const text = `this background and the frames have not had the same ${correctionNamed(key).name}. Take both raw, or both corrected alike.`;
  return conflict('frames-mixed', text, { file: background.source, setting: 'background' });
}

function unlikeExposure(frames: Series, background: Series, recipe: Recipe): Notice | false {
  if (recipe.background.scale !== 1 || treatmentOf(frames, recipe).normalize) return false;
  const exposuresIn = (series: Series, range: Recipe['series']['frames']): number[] =>
    extremesOf(knownFrames(series, range).stretches, 'exposure')?.map(({ value }) => value) ?? [];
  const [ours, theirs] = [exposuresIn(frames, recipe.series.frames), exposuresIn(background, null)];
  const pairs = ours.flatMap((own) => theirs.map((other) => [own, other] as const));
  const [own, other] = pairs.find(([a, b]) => Math.abs(a / b - 1) > 0.01) ?? [];
  if (!own || !other) return false;
  const text = `this background's exposure is ${withUnit(other, 's')}, but the frames' is ${withUnit(own, 's')}. Normalise by the exposure or a monitor, or scale the background.`;
  return conflict('exposure-differs', text, { file: background.source, setting: 'normalize' });
}

export class BackgroundBuilder implements Builder<'background'> {
  async build({ recipe, opened: { series }, shape, average }: BuilderInput): Promise<Built<'background'> | undefined> {
    const { files, scale } = recipe.background;
    if (files.length === 0) return undefined;
    const mean = await average(recipeOfBackground(recipe, series), (own) => requireShape(own, 'background', shape));
    return {
      effect: { background: mean.map, scale, darkWeight: mean.darkWeight },
      note: mean.frames > 1 ? `The mean of ${mean.frames} frames` : undefined,
      files: mean.files,
      notices: noticesOf(
        mean.notices,
        unlikeTreatment(series, mean.series, recipe),
        unlikeExposure(series, mean.series, recipe),
      ),
    };
  }
}
