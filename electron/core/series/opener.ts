import { FiducialError } from '../../contract/errors.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { Rules } from '../../contract/series.ts';
import { gapRectangles } from '../detectors/gaps.ts';
import type { MaskPart } from '../masks/compose.ts';
import { nxmxRejectingBits, readBitmap } from '../masks/read-mask.ts';
import type { Validity } from '../native/module.ts';
import { Memo } from '../recipe/memo.ts';
import { openSeries, type Series } from './series.ts';
import { surveySeries, type Survey } from './survey.ts';
import { typeRanges, validityOf } from './validity.ts';

export interface OpenedSeries {
  series: Series;
  survey: Survey;
  /** The gaps and the file's own mask. */
  maskParts: MaskPart[];
}

/** The rules that come from the series and the recipe's settings for it. */
export function rulesOf(recipe: Recipe, opened: OpenedSeries, asInt32: boolean): { validity: Validity; rules: Rules } {
  const { dtype, header, ownMasks, source } = opened.series;
  const { model, smallNegativesAreMarkers } = opened.survey;
  const { markers, dummy } = recipe;
  const saturation = recipe.saturation.enabled
    ? { value: recipe.saturation.value, source: 'as set' }
    : header.saturation;
  if (saturation && saturation.value < typeRanges[dtype][0]) {
    throw new FiducialError(
      'bad-option',
      `${source}: every ${dtype} value is above the saturation ${saturation.value}.`,
    );
  }
  const settings = { dtype, markers, smallNegativesAreMarkers, saturation, asInt32 };
  const { validity, rules } = validityOf({ ...settings, dummy: dummy.enabled ? dummy : undefined });
  const masked = [
    model && gapRectangles(model).length > 0 && `the gaps of the ${model.name}`,
    ownMasks.length > 0 && "the low 16 bits of the file's own mask",
  ].filter((rule) => typeof rule === 'string');
  return { validity, rules: { masked, ...rules } };
}

/** Remembers the series that was opened last. */
export class SeriesOpener {
  private readonly series = new Memo<OpenedSeries>();

  /** With `afresh`, reads the files' structure again even if it is remembered. */
  open({ files }: Recipe['series'], { afresh = false } = {}): Promise<OpenedSeries> {
    if (afresh) this.series.clear();
    return this.series.get([JSON.stringify(files)], async () => {
      const series = openSeries(files);
      const survey = await surveySeries(series);
      const maskParts: MaskPart[] = [{ layer: 'gaps', shapes: survey.model && gapRectangles(survey.model) }];
      for (const plan of series.ownMasks) {
        maskParts.push({ layer: 'file', bitmap: await readBitmap(plan, nxmxRejectingBits) });
      }
      return { series, survey, maskParts };
    });
  }
}
