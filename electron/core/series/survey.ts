import type { Recipe } from '../../contract/recipe.ts';
import type { FrameStatistics, Header } from '../../contract/series.ts';
import { modelsWithShape, namesIntegratingDetector, type DetectorModel } from '../detectors/catalogue.ts';
import { chooseModel } from '../detectors/choose-model.ts';
import { gapRectangles, moduleRectangles } from '../detectors/gaps.ts';
import { composeMask } from '../masks/compose.ts';
import { native, type Validity } from '../native/module.ts';
import { runJob } from '../native/run-job.ts';
import { planOfFirstFrame, shapeOf, type Series } from './series.ts';
import { validityOf } from './validity.ts';

/** What the header and the first frame say about a series' invalid pixels. */
export interface Survey {
  model?: DetectorModel;
  /** False where the model was told by marker values in its gaps, which then speak for themselves. */
  masksGaps: boolean;
  smallNegativesAreMarkers: boolean;
}

/** Classifies the first frame that has data, on the CPU. `flags` receives each pixel's class. */
export async function firstFrameStatistics(
  series: Series,
  validity: Validity,
  mask?: Uint8Array,
  flags?: Uint8Array,
): Promise<FrameStatistics | undefined> {
  const { statistics } = await runJob(native.correct, {
    plan: planOfFirstFrame(series),
    validity,
    maps: { mask },
    noise: { model: 'poisson', gain: 1, readNoise: 0 },
    devices: [{}],
    outputs: { flags },
  });
  return statistics[0];
}

async function findModel(series: Series): Promise<Pick<Survey, 'model' | 'masksGaps'>> {
  const fitting = modelsWithShape(series.rows, series.columns);
  const named = fitting.find(({ headerPattern }) => headerPattern.test(series.header.detector?.value ?? ''));
  if (named) return { model: named, masksGaps: true };
  // A shape alone proves nothing: real counts may lie where that detector has its gaps.
  const model = fitting.find((candidate) => gapRectangles(candidate).length > 0);
  if (!model || series.levels) return { masksGaps: false };
  const modules = composeMask(shapeOf(series), [{ layer: 'drawn', shapes: moduleRectangles(model) }]);
  const isEmpty = async (markers: Recipe['markers']): Promise<boolean> => {
    const { validity } = validityOf({ dtype: series.dtype, markers });
    return ((await firstFrameStatistics(series, validity, modules))?.max ?? 0) <= 0;
  };
  if (!(await isEmpty('auto'))) return { masksGaps: false };
  return { model, masksGaps: await isEmpty('none') };
}

export async function usesSmallNegativesAsMarkers(series: Series): Promise<boolean> {
  if (series.dtype !== 'int32' || namesIntegratingDetector(series.header)) return false;
  const statistics = await firstFrameStatistics(series, validityOf({ dtype: 'int32', markers: 'auto' }).validity);
  return (statistics?.min ?? 0) >= -2;
}

export async function surveySeries(series: Series, detector?: Recipe['series']['detector']): Promise<Survey> {
  const found = detector
    ? { model: chooseModel(detector, shapeOf(series), series.source), masksGaps: true }
    : await findModel(series);
  return { ...found, smallNegativesAreMarkers: await usesSmallNegativesAsMarkers(series) };
}

/** The catalogue's pixel size stands in for a header's that is absent, and overrides it if the user chose. */
export function headerWithModel(header: Header, model: DetectorModel | undefined, isChosen: boolean): Header {
  if (!model?.pixelSize || (!isChosen && header.pixelHeight && header.pixelWidth)) return header;
  const pixel = { value: model.pixelSize, unit: 'm', source: `the catalogue, ${model.name}` } as const;
  return { ...header, pixelHeight: pixel, pixelWidth: pixel };
}

export function detectorName(series: Series, { model }: Survey): string | undefined {
  return series.header.detector?.value ?? model?.name;
}
