import type { FrameReport, FrameRequest } from '../../contract/view.ts';
import type { FrameStatistics } from '../../model/series.ts';
import { leavesOf } from '../base/leaves.ts';
import { Memo } from '../base/memo.ts';
import type { CorrectionInput } from '../base/native/correction.ts';
import type { Pixels } from '../base/native/file-types.ts';
import { native } from '../base/native/addon.ts';
import { runNative } from '../base/native/run-native.ts';
import { namedMapsOf } from '../correct/corrections/applied.ts';
import { countLayers } from '../correct/masks/layers.ts';
import type { Prepared } from '../correct/prepared.ts';
import type { Preparer } from '../correct/preparer.ts';
import { correctionOf } from '../correct/request.ts';
import { valueUnitOf } from '../correct/value-unit.ts';
import { readFrame } from '../frames/read-frame.ts';
import { layoutOf, planOfFrame } from '../frames/series/series.ts';

interface Planes {
  value: Float32Array;
  variance: Float32Array;
  flags: Uint8Array;
}

/** One frame in memory, before and after its corrections. */
export interface EvaluatedFrame extends Planes {
  prepared: Prepared;
  raw: Pixels;
  report: FrameReport;
}

interface Correction {
  /** All that the planes depend on but the mask. */
  dependencies: unknown[];
  mask: Uint8Array;
  planes: Planes;
  statistics: Promise<FrameStatistics>;
  /** While anyone holds the planes, they are not written again. */
  holders: number;
}

function newPlanes(pixels: number): Planes {
  return { value: new Float32Array(pixels), variance: new Float32Array(pixels), flags: new Uint8Array(pixels) };
}

async function correctFrame(
  prepared: Prepared,
  raw: Pixels,
  correction: Omit<CorrectionInput, 'plan'>,
  outputs: Planes,
  earlierMask: Uint8Array | undefined,
): Promise<FrameStatistics> {
  const { dtype, rows, columns } = layoutOf(prepared.series);
  const stretch = {
    file: prepared.series.source,
    source: { kind: 'memory', frames: raw },
    first: 0,
    count: 1,
  } as const;
  const plan = { dtype, rows, columns, stretches: [stretch] };
  const request = { ...correction, plan, outputs, earlierMask };
  const [statistics] = (await runNative(native.correct, request)).statistics;
  if (!statistics) throw new Error('The correction returned no frame.');
  return statistics;
}

/** Keeps the frame on show, so that panning recomputes nothing and an edit reads no file. */
export class FrameEvaluator {
  private readonly raw = new Memo<Pixels>();
  private last?: Correction;

  constructor(private readonly preparer: Preparer) {}

  /** The frame is the caller's to keep, and so is a copy: the next edit overwrites the evaluator's own planes. */
  evaluate(request: FrameRequest): Promise<EvaluatedFrame> {
    return this.borrow(request, (frame) => {
      const { value, variance, flags } = frame;
      const planes = copies.get(frame.report.statistics) ?? structuredClone({ value, variance, flags });
      copies.set(frame.report.statistics, planes);
      return { ...frame, ...planes };
    });
  }

  /** The frame's planes are valid only until `use` is done. Fresh ones would take longer than the correction itself. */
  async borrow<T>({ recipe, frame, device }: FrameRequest, use: (frame: EvaluatedFrame) => T | Promise<T>): Promise<T> {
    const prepared = await this.preparer.prepare(recipe, { frame });
    const { series, maps, rules, mapNotes, notices } = prepared;
    const raw = await this.raw.get([series, frame], () => readFrame(planOfFrame(series, frame)));
    const correction = this.correct(prepared, raw, correctionOf(prepared, [{ id: device }], [frame]));
    correction.holders++;
    try {
      const maskedBy = countLayers(maps.mask);
      const statistics = await correction.statistics;
      const noise = { ...prepared.noise.settings, isStored: prepared.noise.isStored };
      const names = [...namedMapsOf(prepared.corrections).keys()];
      const file = planOfFrame(series, frame).stretches[0]?.file ?? series.input.file;
      const report = {
        frame,
        file,
        unit: valueUnitOf(prepared),
        statistics,
        maskedBy,
        rules,
        maps: names,
        mapNotes,
        notices,
        noise,
      };
      return await use({ prepared, raw, ...correction.planes, report });
    } finally {
      correction.holders--;
    }
  }

  private correct(prepared: Prepared, raw: Pixels, input: Omit<CorrectionInput, 'plan'>): Correction {
    const { last } = this;
    const { mask, ...maps } = prepared.maps;
    const dependencies = leavesOf([
      raw,
      { ...input, maps, frameScales: input.frameScales?.[0], subtractions: input.subtractions?.join() },
    ]);
    const isSameButForMask =
      last?.dependencies.length === dependencies.length &&
      last.dependencies.every((leaf, i) => Object.is(leaf, dependencies[i]));
    if (isSameButForMask && last.mask === mask) return last;
    const isFree = last?.holders === 0 && last.planes.flags.length === raw.length;
    const planes = isFree ? last.planes : newPlanes(raw.length);
    const statistics = correctFrame(prepared, raw, input, planes, isFree && isSameButForMask ? last.mask : undefined);
    const next = { dependencies, mask, planes, statistics, holders: 0 };
    // A failure is not kept: the device may work next time.
    next.statistics.catch(() => (next.dependencies = []));
    return (this.last = next);
  }
}

/** By the statistics of the correction that they are copies of. */
const copies = new WeakMap<FrameStatistics, Planes>();
