import { Defect, defectReasons, type DefectCounts } from '../../../model/mask/defects.ts';
import { MaskLayer } from '../../../model/mask/pixel.ts';
import type { Thresholds } from '../../../model/recipe/maps.ts';
import type { MapsReport } from '../../../model/summaries/maps.ts';
import { native } from '../../base/native/addon.ts';
import { runNative, type Control } from '../../base/native/run-native.ts';
import type { ClippedSeries, DefectScores, Grid } from '../../base/native/statistics.ts';
import type { Prepared } from '../../correct/prepared.ts';
import { dtypeOf, type Dataset } from '../../frames/maps-file.ts';
import { readOwn } from '../../frames/read-planes.ts';
import { chipEdgesOf } from '../../instrument/catalogue/gaps.ts';

/** The evidence against each pixel. It is kept with the maps, so that a new threshold needs no frames. */
export type Evidence = Grid & Pick<MapsReport, 'doublePixels'> & { scores: DefectScores };

const group = '/entry/defect_scores';

export async function scoreDefects(
  sources: [Prepared, ...Prepared[]],
  series: { darks: ClippedSeries; flats?: ClippedSeries },
  context: Control,
  chipEdges = sources[0].recognised.model ? chipEdgesOf(sources[0].recognised.model) : { rows: [], columns: [] },
): Promise<Evidence> {
  const { rows, columns } = sources[0].series;
  const plane = (): Float32Array => new Float32Array(rows * columns);
  const certain = new Uint32Array(rows * columns);
  for (const { maps } of sources) {
    for (let pixel = 0; pixel < certain.length; pixel++) {
      const layers = maps.mask[pixel];
      if (layers) certain[pixel] = layers & MaskLayer.gaps ? Defect.gap : Defect.masked;
    }
  }
  const scores = { hot: plane(), weak: plane(), noisy: plane(), response: plane(), certain };

  const request = { rows, columns, ...series, chipEdges, scores };
  return {
    rows,
    columns,
    scores,
    doublePixels: await runNative(native.scoreDefects, request, { signal: context.signal }),
  };
}

export async function markDefects(
  { rows, columns, scores }: Evidence,
  thresholds: Thresholds,
): Promise<{ mask: Uint32Array; counts: DefectCounts }> {
  const mask = new Uint32Array(rows * columns);
  const marked = await runNative(native.markDefects, { rows, columns, scores, thresholds, mask });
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
