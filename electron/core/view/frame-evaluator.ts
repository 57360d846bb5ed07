import type { FrameReport, FrameRequest } from '../../contract/view.ts';
import { correctionOf } from '../correction/request.ts';
import { countByLayer } from '../masks/compose.ts';
import { arrayTypes, type Pixels } from '../native/file-types.ts';
import { native } from '../native/module.ts';
import { runJob } from '../native/run-job.ts';
import { Memo } from '../recipe/memo.ts';
import type { Prepared, Preparer } from '../recipe/preparer.ts';
import { planOfFrame, type Series } from '../series/series.ts';

/** One frame in memory, before and after its corrections. */
export interface EvaluatedFrame {
  prepared: Prepared;
  raw: Pixels;
  value: Float32Array;
  variance: Float32Array;
  flags: Uint8Array;
  report: FrameReport;
}

async function readFrame(series: Series, index: number): Promise<Pixels> {
  const into = new arrayTypes[series.dtype](series.rows * series.columns);
  await runJob(native.readFrames, { plan: planOfFrame(series, index), into });
  return into;
}

async function correctFrame(
  prepared: Prepared,
  raw: Pixels,
  device: string,
  maskedBy: FrameReport['maskedBy'],
): Promise<EvaluatedFrame> {
  const { series, rules, mapNotes, warnings } = prepared;
  const { dtype, rows, columns } = series;
  const run = { file: series.source, source: { kind: 'memory', frames: raw }, first: 0, count: 1 } as const;
  const outputs = {
    value: new Float32Array(raw.length),
    variance: new Float32Array(raw.length),
    flags: new Uint8Array(raw.length),
  };
  const request = { ...correctionOf(prepared, [{ id: device }]), plan: { dtype, rows, columns, runs: [run] }, outputs };
  const [statistics] = (await runJob(native.correct, request)).statistics;
  if (!statistics) throw new Error('The correction returned no frame.');
  const report = { statistics, maskedBy, rules, mapNotes, warnings };
  return { prepared, raw, ...outputs, report };
}

/** Keeps the frame on show, so that panning recomputes nothing and an edit reads no file. */
export class FrameEvaluator {
  private readonly raw = new Memo<Pixels>();
  private readonly maskedBy = new Memo<FrameReport['maskedBy']>();
  private readonly corrected = new Memo<EvaluatedFrame>();

  constructor(private readonly preparer: Preparer) {}

  async evaluate({ recipe, frame, device }: FrameRequest): Promise<EvaluatedFrame> {
    const prepared = await this.preparer.prepare(recipe);
    const { series, maps } = prepared;
    const raw = await this.raw.get([series, frame], () => readFrame(series, frame));
    const maskedBy = await this.maskedBy.get([maps.mask], () => countByLayer(maps.mask));
    const dependencies = [raw, device, JSON.stringify(recipe), ...Object.values<unknown>({ ...maps })];
    return this.corrected.get(dependencies, () => correctFrame(prepared, raw, device, maskedBy));
  }
}
