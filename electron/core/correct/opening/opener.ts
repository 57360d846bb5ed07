import { FiducialError } from '../../../model/errors.ts';
import type { Recipe } from '../../../model/recipe.ts';
import type { MaskShape } from '../../../model/recipe/mask.ts';
import type { Rules, SeriesSummary } from '../../../model/series.ts';
import { statSync } from '../../base/files/on-disk.ts';
import { Memo } from '../../base/memo.ts';
import type { Validity } from '../../base/native/correction.ts';
import { emptyReason } from '../../frames/formats/hdf5/empty-frames.ts';
import { describeHistory } from '../../frames/formats/history.ts';
import { markingOfWords, settleFrameMasks } from '../../frames/frame-masks.ts';
import { nxmxRejectingBits, readBitmap } from '../../frames/read-mask.ts';
import {
  checkFrames,
  isChecked,
  missingFramesOf,
  openSeries,
  shapeOf,
  type Series,
} from '../../frames/series/series.ts';
import { isFloat, typeRanges, validityOf, type ValiditySettings } from '../../frames/series/validity.ts';
import { modelNamedByPyfai, modelsWithShape } from '../../instrument/catalogue/catalogue.ts';
import { gapRectangles } from '../../instrument/catalogue/gaps.ts';
import type { MaskPart } from '../painting/compose.ts';
import { binsOf } from './binned-geometry.ts';
import { detectorName, headerWithModel, recogniseDetector, type Recognition } from './recognise.ts';

export interface OpenedSeries {
  series: Series;
  recognised: Recognition;
  /** The gaps and the file's own mask. */
  maskParts: MaskPart[];
}

const gapsOf = ({ model, masksGaps }: Recognition): MaskShape[] => (model && masksGaps ? gapRectangles(model) : []);

/** The detector that only the geometry names. Its gaps are masked whatever they hold, as pyFAI does. */
export function gapsOfGeometry(
  recipe: Recipe,
  { series, recognised }: OpenedSeries,
): { name: string; shapes: MaskShape[] } | undefined {
  if (recognised.model || recipe.series.detector !== undefined || series.history?.warpedFrom) return undefined;
  const model = modelNamedByPyfai(recipe.geometry?.detector.name ?? '');
  const bins = model && binsOf(model.shape, shapeOf(series));
  const shapes = bins ? gapRectangles(model, bins) : [];
  return model && shapes.length > 0 ? { name: model.name, shapes } : undefined;
}

function detectorMarkers(geometry: Recipe['geometry']): Pick<ValiditySettings, 'dummy' | 'saturation'> {
  const { dummy = null, saturation = null } = geometry?.detector.markers ?? {};
  const source = "the geometry's detector";
  return {
    dummy: dummy === null ? undefined : { value: dummy, delta: 0, source },
    saturation: saturation === null ? undefined : { value: saturation, source },
  };
}

/** The rules that come from the recipe's settings for the series, or else from its detector, or else from the series. */
export function rulesOf(recipe: Recipe, opened: OpenedSeries, asInt32: boolean): { validity: Validity; rules: Rules } {
  const { dtype, header, ownMasks, source, levels, history, marking } = opened.series;
  const { model, markers: own } = opened.recognised;
  const { markers, dummy } = recipe;
  // The detector's markers are raw values, which Fiducial's corrected frames no longer hold.
  const detector = detectorMarkers(history && isFloat(dtype) ? null : recipe.geometry);
  const saturation = recipe.saturation.enabled
    ? { value: recipe.saturation.value, source: 'as set' }
    : (detector.saturation ?? header.saturation);
  if (saturation && saturation.value < typeRanges[levels ? 'uint8' : dtype][0]) {
    throw new FiducialError(
      'bad-option',
      `${source}: every ${dtype} value is above the saturation ${saturation.value}.`,
    );
  }
  const settings = { ...own, dtype, levels, markers, saturation, asInt32, maskMarker: marking?.marker };
  const statedDummy = markers === 'auto' ? (detector.dummy ?? header.dummy) : undefined;
  const { validity, rules } = validityOf({ ...settings, dummy: dummy.enabled ? dummy : statedDummy });
  const named = gapsOfGeometry(recipe, opened);
  const masked = [
    model && gapsOf(opened.recognised).length > 0 && `the gaps of the ${model.name}`,
    named && `the gaps of the geometry's ${named.name}`,
    ...new Set(ownMasks.map(({ says }) => says)),
  ].filter((rule) => typeof rule === 'string');
  return { validity, rules: { masked, ...rules } };
}

const freshMs = 30_000;

export function summarise({ series, recognised }: Pick<OpenedSeries, 'series' | 'recognised'>): SeriesSummary {
  const { name, format, frames, rows, columns, dtype, channels, channel, simulated, header, notices } = series;
  const { history } = series;
  const lastChange = statSync(series.files.at(-1) ?? '', { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return {
    ...{ name, format, frames, rows, columns, dtype, channels, channel, simulated, header, notices },
    parts: series.parts,
    missingFrames: missingFramesOf(series),
    history: history && {
      applied: describeHistory(history),
      isWarped: history.warpedFrom !== undefined,
      geometry: history.recipe.geometry,
      distortion: history.recipe.distortion,
    },
    detector: detectorName(series, recognised) ?? null,
    model: recognised.model?.name ?? null,
    fittingModels: modelsWithShape(rows, columns).map((model) => model.name),
    samples: series.levels || dtype === 'uint8' ? (series.samples ?? 1) : undefined,
    hasEmptyFrames:
      series.stretches.some((each) => 'missing' in each && each.missing.endsWith(emptyReason)) || undefined,
    isChecked: isChecked(series),
    isBeingWritten: series.isBeingWritten ?? false,
    isFresh: !simulated && Date.now() - lastChange < freshMs,
  };
}

/** Remembers the series that was opened last. */
export class SeriesOpener {
  private readonly series = new Memo<OpenedSeries>();
  private readonly words = new Memo<OpenedSeries>();
  private peeked?: { key: string; series: Series };

  /** Only the files' structure, which the next `open` goes on from. */
  peek(files: Recipe['series']['files']): Series {
    this.peeked = { key: JSON.stringify(files), series: openSeries(files, 'series', { lazily: true }) };
    return this.peeked.series;
  }

  /** The same frames for JUNGFRAU's conversion, which masks of single frames must not widen. */
  async asWords(opened: OpenedSeries): Promise<OpenedSeries> {
    const { series } = opened;
    if (!series.marking || series.dtype !== 'uint16') return opened;
    return this.words.get([opened, series.frames], () => {
      checkFrames(series);
      return { ...opened, series: { ...series, marking: markingOfWords } };
    });
  }

  /** With `afresh`, reads the files' structure again even if it is remembered. */
  open({ files, detector }: Recipe['series'], { afresh = false } = {}): Promise<OpenedSeries> {
    if (afresh) this.series.clear();
    return this.series.get([JSON.stringify([files, detector])], async () => {
      const series = !afresh && this.peeked?.key === JSON.stringify(files) ? this.peeked.series : this.peek(files);
      this.peeked = undefined;
      const recognised = await recogniseDetector(series, detector);
      await settleFrameMasks(series);
      series.header = headerWithModel(series.header, recognised.model, detector !== undefined);
      const maskParts: MaskPart[] = [{ layer: 'gaps', shapes: gapsOf(recognised) }];
      for (const plan of series.ownMasks) {
        maskParts.push({ layer: 'file', bitmap: await readBitmap(plan, nxmxRejectingBits) });
      }
      return { series, recognised, maskParts };
    });
  }
}
