import type { FrameStatistics } from '../../contract/series.ts';
import { modelWithShape, namesIntegratingDetector, type DetectorModel } from '../detectors/catalogue.ts';
import { gapRectangles, moduleRectangles } from '../detectors/gaps.ts';
import { composeMask } from '../masks/compose.ts';
import { native, type Validity } from '../native/module.ts';
import { runJob } from '../native/run-job.ts';
import { planOfFirstFrame, shapeOf, type Series } from './series.ts';
import { validityOf } from './validity.ts';

/** What the header and the first frame say about a series' invalid pixels. */
export interface Survey {
  /** The catalogue's detector, if its gaps apply. */
  model?: DetectorModel;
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

async function findModel(series: Series): Promise<DetectorModel | undefined> {
  const model = modelWithShape(series.rows, series.columns);
  if (!model || model.headerPattern.test(series.header.detector?.value ?? '')) return model;
  // A shape alone proves nothing: real counts may lie where that detector has its gaps.
  if (gapRectangles(model).length === 0) return undefined;
  const modules = composeMask(shapeOf(series), [{ layer: 'drawn', shapes: moduleRectangles(model) }]);
  const { validity } = validityOf({ dtype: series.dtype, markers: 'none' });
  const inGaps = await firstFrameStatistics(series, validity, modules);
  return (inGaps?.max ?? 0) <= 0 ? model : undefined;
}

export async function usesSmallNegativesAsMarkers(series: Series): Promise<boolean> {
  if (series.dtype !== 'int32' || namesIntegratingDetector(series.header)) return false;
  const statistics = await firstFrameStatistics(series, validityOf({ dtype: 'int32', markers: 'auto' }).validity);
  return (statistics?.min ?? 0) >= -2;
}

export async function surveySeries(series: Series): Promise<Survey> {
  return { model: await findModel(series), smallNegativesAreMarkers: await usesSmallNegativesAsMarkers(series) };
}

export function detectorName(series: Series, { model }: Survey): string | undefined {
  return series.header.detector?.value ?? model?.name;
}
