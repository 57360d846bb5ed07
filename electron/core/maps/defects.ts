import { Defect, defectReasons, type DefectCounts } from '../../contract/defects.ts';
import type { Report } from '../../contract/map-results.ts';
import { MaskLayer } from '../../contract/pixel.ts';
import type { Thresholds } from '../../contract/recipe/maps.ts';
import { chipEdgesOf } from '../detectors/gaps.ts';
import { runJob, type JobOptions } from '../native/run-job.ts';
import { statisticsKernels, type ClippedSeries, type DefectScores, type Grid } from '../native/statistics.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { dtypeOf, type Dataset } from './product.ts';
import { readOwn } from './read-planes.ts';

/** The evidence against each pixel. It is kept with the maps, so that a new threshold needs no frames. */
export type Evidence = Grid & Pick<Report, 'doublePixels'> & { scores: DefectScores };

const group = '/entry/defect_scores';

export async function scoreDefects(
  sources: [Prepared, ...Prepared[]],
  series: { darks: ClippedSeries; flats?: ClippedSeries },
  job: JobOptions,
  chipEdges = sources[0].survey.model ? chipEdgesOf(sources[0].survey.model) : { rows: [], columns: [] },
): Promise<Evidence> {
  const { rows, columns } = sources[0].series;
  const plane = (): Float32Array => new Float32Array(rows * columns);
  const certain = new Uint32Array(rows * columns);
  for (const { maps } of sources) {
    maps.mask.forEach((layers, pixel) => {
      if (layers) certain[pixel] = layers & MaskLayer.gaps ? Defect.gap : Defect.masked;
    });
  }
  const scores = { hot: plane(), weak: plane(), noisy: plane(), response: plane(), certain };

  const request = { rows, columns, ...series, chipEdges, scores };
  return {
    rows,
    columns,
    scores,
    doublePixels: await runJob(statisticsKernels.scoreDefects, request, { signal: job.signal }),
  };
}

export async function markDefects(
  { rows, columns, scores }: Evidence,
  thresholds: Thresholds,
): Promise<{ mask: Uint32Array; counts: DefectCounts }> {
  const mask = new Uint32Array(rows * columns);
  const marked = await runJob(statisticsKernels.markDefects, { rows, columns, scores, thresholds, mask });
  const reasons = Object.fromEntries(
    defectReasons.map((name) => [name, marked.pixelsWithBit[Math.log2(Defect[name])]]),
  );
  const lines = { badRows: marked.rows, badColumns: marked.columns };
  return {
    mask,
    counts: { thresholds, total: marked.defective, reasons: reasons as DefectCounts['reasons'], ...lines },
  };
}

export function evidenceDatasets({ rows, columns, scores }: Evidence): Dataset[] {
  const shape = [rows, columns];
  return Object.entries(scores).map(([name, data]) => ({
    path: `${group}/${name}`,
    dtype: dtypeOf(data),
    shape,
    data,
  }));
}

export async function readEvidence(file: string, { rows, columns }: Grid): Promise<Evidence> {
  const score = (name: string): Promise<Float32Array> =>
    readOwn(file, `${group}/${name}`, Float32Array, rows * columns);
  const scores = {
    ...{ hot: await score('hot'), weak: await score('weak'), noisy: await score('noisy') },
    response: await score('response'),
    certain: await readOwn(file, `${group}/certain`, Uint32Array, rows * columns),
  };
  return { rows, columns, scores };
}
