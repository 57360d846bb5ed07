// Integrates as many patterns at a time as a little memory holds, wherever the detector stands.
import { selectFrames } from '../../frames/series/series.ts';
import type { Span } from '../../parts/course.ts';
import { gapsOfAll, type PartGaps } from './division.ts';
import { groupsOfFrames, type Group } from './groups.ts';
import { gapNotices, integrateAtRest, type IntegratedSeries, type IntegrationJob, type Patterns } from './integrate.ts';
import { cellsOf } from './matrix.ts';
import { integrateMoving } from './scan.ts';
import { PatternTally } from './tally.ts';

const valuesAtOnce = 2 ** 22;

export function integrateGroups(job: IntegrationJob, groups: Group[]): Promise<Patterns> {
  const { travel } = job.prepared;
  return travel ? integrateMoving(job, travel, groups) : integrateAtRest(job, groups);
}

/** The patterns `start` to `end - 1`. */
export interface Step {
  start: number;
  end: number;
  patterns: Patterns;
}

export class Stepwise {
  readonly groups: Group[];
  private readonly frames: number;
  private readonly missing: number[];
  private readonly tally: PatternTally;

  constructor(private readonly job: IntegrationJob) {
    const { prepared, matrix } = job;
    const { series, integration } = prepared.recipe;
    const { indices, missing } = selectFrames(prepared.series, series.frames);
    this.groups = groupsOfFrames(indices, integration.combine, series.frames?.start);
    this.frames = indices.length;
    this.missing = missing;
    const sizes = this.groups.slice(0, 2).map(({ length }) => length);
    this.tally = new PatternTally(matrix, indices[0] ?? 0, Math.max(...sizes));
  }

  async *stepsOf(span: Span): AsyncGenerator<Step, void> {
    const length = Math.ceil(valuesAtOnce / cellsOf(this.job.matrix));
    let framesDone = 0;
    for (let start = span.start; start < span.end; start += length) {
      const [end, before] = [Math.min(start + length, span.end), framesDone];
      const groups = this.groups.slice(start, end);
      const onProgress = (done: number): void => span.onProgress?.(before + done, this.frames);
      const patterns = await integrateGroups({ ...this.job, onProgress }, groups);
      this.tally.add(groups, patterns);
      framesDone += groups.reduce((sum, group) => sum + group.length, 0);
      yield { start, end, patterns };
    }
  }

  /** Of the steps since this was last asked. */
  takeGaps(): PartGaps {
    return this.tally.takePart();
  }

  /** The waterfall has only the patterns that this process made. */
  resultOf(parts: PartGaps[]): IntegratedSeries {
    const { tally, missing, frames } = this;
    const [gaps, patterns] = [gapsOfAll(parts), this.groups.length];
    const notices = gapNotices(gaps, patterns, missing.length);
    return { ...gaps, waterfall: { ...tally.waterfall(0), frames, patterns, notices }, missingFrames: missing };
  }
}
