// Integrates as many patterns at a time as a little memory holds, wherever the detector stands.
import { selectFrames } from '../../frames/series/series.ts';
import { groupsOfFrames, type Group } from './groups.ts';
import { integrateAtRest, type IntegratedSeries, type IntegrationJob, type Patterns } from './integrate.ts';
import { cellsOf } from './matrix.ts';
import { integrateMoving } from './scan.ts';
import { PatternTally } from './tally.ts';

const valuesAtOnce = 2 ** 22;

export function integrateGroups(job: IntegrationJob, groups: Group[]): Promise<Patterns> {
  const { travel } = job.prepared;
  return travel ? integrateMoving(job, travel, groups) : integrateAtRest(job, groups);
}

export class Stepwise {
  readonly groups: Group[];
  /** The number of patterns in a step. */
  readonly step: number;
  private readonly missing: number[];
  private readonly tally: PatternTally;

  constructor(private readonly job: IntegrationJob) {
    const { prepared, matrix } = job;
    const { series, integration } = prepared.recipe;
    const { indices, missing } = selectFrames(prepared.series, series.frames);
    this.groups = groupsOfFrames(indices, integration.combine, series.frames?.start);
    this.step = Math.ceil(valuesAtOnce / cellsOf(matrix));
    this.missing = missing;
    const sizes = this.groups.slice(0, 2).map(({ length }) => length);
    this.tally = new PatternTally(matrix, indices[0] ?? 0, Math.max(...sizes));
  }

  /** The step that starts with this pattern. Each must be asked for once, in order. */
  async from(start: number): Promise<{ groups: Group[]; patterns: Patterns }> {
    const { job, step } = this;
    const groups = this.groups.slice(start, start + step);
    const framesIn = (end?: number): number => this.groups.slice(0, end).reduce((sum, { length }) => sum + length, 0);
    const [before, total] = [framesIn(start), framesIn()];
    const onProgress = (done: number): void => job.onProgress?.(before + done, total);
    const patterns = await integrateGroups({ ...job, onProgress }, groups);
    this.tally.add(groups, patterns);
    return { groups, patterns };
  }

  get result(): IntegratedSeries {
    const { tally, missing } = this;
    return { ...tally.gaps, waterfall: tally.waterfall(missing.length), missingFrames: missing };
  }
}
