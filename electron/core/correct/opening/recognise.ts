import type { Recipe } from '../../../model/recipe.ts';
import type { FrameStatistics, Header } from '../../../model/series.ts';
import { FirstFrame } from '../../frames/first-frame.ts';
import { bitDepthOf, ownMarkersOf, summedMarkerAt } from '../../frames/markers.ts';
import { shapeOf, type Series } from '../../frames/series/series.ts';
import { validityOf, type OwnMarkers } from '../../frames/series/validity.ts';
import { modelsWithShape, type DetectorModel } from '../../instrument/catalogue/catalogue.ts';
import { chooseModel } from '../../instrument/catalogue/choose-model.ts';
import { gapRectangles, moduleRectangles } from '../../instrument/catalogue/gaps.ts';
import { composeMask } from '../painting/compose.ts';

/** What the header and the first frame say about a series' invalid pixels. */
export interface Recognition {
  model?: DetectorModel;
  /** False where the model was told by error markers in its gaps, which then speak for themselves. */
  masksGaps: boolean;
  markers: OwnMarkers;
}

async function summedMarkerOf(first: FirstFrame, model: DetectorModel | undefined): Promise<number | undefined> {
  const [gap] = model ? gapRectangles(model) : [];
  return gap?.kind === 'rectangle' ? summedMarkerAt(first, gap.top * first.series.columns + gap.left) : undefined;
}

async function findModel(first: FirstFrame): Promise<Pick<Recognition, 'model' | 'masksGaps'>> {
  const { series } = first;
  const fitting = modelsWithShape(series.rows, series.columns);
  const named = fitting.find(({ headerPattern }) => headerPattern.test(series.header.detector?.value ?? ''));
  if (named) return { model: named, masksGaps: true };
  // A shape alone proves nothing: real counts may lie where that detector has its gaps.
  const model = fitting.find((candidate) => gapRectangles(candidate).length > 0);
  if (!model || series.levels) return { masksGaps: false };
  const modules = composeMask(shapeOf(series), [{ layer: 'drawn', shapes: moduleRectangles(model) }]);
  const own = { bitDepth: await bitDepthOf(first), inGaps: await summedMarkerOf(first, model) };
  const inGaps = (markers: Recipe['markers']): Promise<FrameStatistics | undefined> =>
    first.statistics(validityOf({ ...own, dtype: series.dtype, markers }).validity, modules);
  const marked = await inGaps('auto');
  if ((marked?.max ?? 0) > 0) return { masksGaps: false };
  // A gap that holds its type's maximum is not saturated, and must not cost the bins that cross it their value.
  return { model, masksGaps: Boolean(own.inGaps ?? marked?.saturated) || ((await inGaps('none'))?.max ?? 0) <= 0 };
}

export async function recogniseDetector(series: Series, detector?: Recipe['series']['detector']): Promise<Recognition> {
  const first = new FirstFrame(series);
  const found = detector
    ? { model: chooseModel(detector, shapeOf(series), series.source), masksGaps: true }
    : await findModel(first);
  const markers = await ownMarkersOf(first, found.model?.name);
  return { ...found, markers: { ...markers, inGaps: await summedMarkerOf(first, found.model) } };
}

/** The catalogue's pixel size stands in for a header's that is absent, and overrides it if the user chose. */
export function headerWithModel(header: Header, model: DetectorModel | undefined, isChosen: boolean): Header {
  if (!model?.pixelSize || (!isChosen && header.pixelHeight && header.pixelWidth)) return header;
  const source = model.family === 'Custom' ? `the ${model.name}` : `the catalogue, ${model.name}`;
  const pixel = { value: model.pixelSize, unit: 'm', source } as const;
  return { ...header, pixelHeight: pixel, pixelWidth: pixel };
}

export function detectorName(series: Series, { model }: Recognition): string | undefined {
  return series.header.detector?.value ?? model?.name;
}
