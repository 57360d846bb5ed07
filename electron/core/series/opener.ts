import { statSync } from 'node:fs';
import { FiducialError } from '../../contract/errors.ts';
import type { MaskShape, Recipe } from '../../contract/recipe.ts';
import type { Rules, SeriesSummary } from '../../contract/series.ts';
import { modelsWithShape } from '../detectors/catalogue.ts';
import { gapRectangles } from '../detectors/gaps.ts';
import type { MaskPart } from '../masks/compose.ts';
import { nxmxRejectingBits, readBitmap } from '../masks/read-mask.ts';
import type { Validity } from '../native/module.ts';
import { Memo } from '../recipe/memo.ts';
import { isChecked, missingFramesOf, openSeries, type Series } from './series.ts';
import { detectorName, headerWithModel, surveySeries, type Survey } from './survey.ts';
import { typeRanges, validityOf } from './validity.ts';

export interface OpenedSeries {
  series: Series;
  survey: Survey;
  /** The gaps and the file's own mask. */
  maskParts: MaskPart[];
}

const gapsOf = ({ model, masksGaps }: Survey): MaskShape[] => (model && masksGaps ? gapRectangles(model) : []);

/** The rules that come from the series and the recipe's settings for it. */
export function rulesOf(recipe: Recipe, opened: OpenedSeries, asInt32: boolean): { validity: Validity; rules: Rules } {
  const { dtype, header, ownMasks, source, levels } = opened.series;
  const { model, smallNegativesAreMarkers } = opened.survey;
  const { markers, dummy } = recipe;
  const saturation = recipe.saturation.enabled
    ? { value: recipe.saturation.value, source: 'as set' }
    : header.saturation;
  if (saturation && saturation.value < typeRanges[levels ? 'uint8' : dtype][0]) {
    throw new FiducialError(
      'bad-option',
      `${source}: every ${dtype} value is above the saturation ${saturation.value}.`,
    );
  }
  const settings = { dtype, levels, markers, smallNegativesAreMarkers, saturation, asInt32 };
  const headerDummy = markers === 'auto' ? header.dummy : undefined;
  const { validity, rules } = validityOf({ ...settings, dummy: dummy.enabled ? dummy : headerDummy });
  const masked = [
    model && gapsOf(opened.survey).length > 0 && `the gaps of the ${model.name}`,
    ...new Set(ownMasks.map(({ says }) => says)),
  ].filter((rule) => typeof rule === 'string');
  return { validity, rules: { masked, ...rules } };
}

const freshMs = 30_000;

export function summarise({ series, survey }: Pick<OpenedSeries, 'series' | 'survey'>): SeriesSummary {
  const { name, format, frames, rows, columns, dtype, channels, channel, simulated, header, warnings } = series;
  const lastChange = statSync(series.files.at(-1) ?? '', { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return {
    ...{ name, format, frames, rows, columns, dtype, channels, channel, simulated, header, warnings },
    missingFrames: missingFramesOf(series),
    detector: detectorName(series, survey) ?? null,
    model: survey.model?.name ?? null,
    fittingModels: modelsWithShape(rows, columns).map((model) => model.name),
    samples: series.samples ?? (series.levels || dtype === 'uint8' ? 1 : undefined),
    isChecked: isChecked(series),
    isBeingWritten: series.isBeingWritten ?? false,
    isFresh: !simulated && Date.now() - lastChange < freshMs,
  };
}

/** Remembers the series that was opened last. */
export class SeriesOpener {
  private readonly series = new Memo<OpenedSeries>();

  /** With `afresh`, reads the files' structure again even if it is remembered. */
  open({ files, detector }: Recipe['series'], { afresh = false } = {}): Promise<OpenedSeries> {
    if (afresh) this.series.clear();
    return this.series.get([JSON.stringify([files, detector])], async () => {
      const series = openSeries(files, 'series', { lazily: true });
      const survey = await surveySeries(series, detector);
      series.header = headerWithModel(series.header, survey.model, detector !== undefined);
      const maskParts: MaskPart[] = [{ layer: 'gaps', shapes: gapsOf(survey) }];
      for (const plan of series.ownMasks) {
        maskParts.push({ layer: 'file', bitmap: await readBitmap(plan, nxmxRejectingBits) });
      }
      return { series, survey, maskParts };
    });
  }
}
