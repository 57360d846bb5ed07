// Patterns from a detector that moves. Each position has its own maps and matrix, and all share their bins.
import { FiducialError } from '../../../model/errors.ts';
import type { Prepared, Travel } from '../../correct/prepared.ts';
import type { Group } from './groups.ts';
import { integrateAtRest, type IntegrationJob, type Patterns } from './integrate.ts';
import { cellsOf, matrixLike, type Matrix } from './matrix.ts';
import { stopsOf } from './stops.ts';

const planes = ['intensity', 'sigma', 'count', 'saturated'] as const;
/** Native code keeps this many sums for each bin. */
const sumsInBin = 5;

function emptyPatterns(matrix: Matrix, count: number): Patterns {
  const filled = (value: number): Float32Array<ArrayBuffer> => new Float32Array(count * cellsOf(matrix)).fill(value);
  return {
    ...{ range: matrix.range, azimuthRange: matrix.azimuthRange },
    ...{ intensity: filled(NaN), sigma: filled(NaN), count: filled(0), saturated: filled(0) },
    ...{ emptyBins: cellsOf(matrix), emptyFrames: count, saturatedBins: 0, saturatedFrames: 0 },
  };
}

/** The bins of a scan that `isGrowing` cannot wait for its last position. */
export function requireScannable({ recipe, series, travel }: Prepared, isGrowing: boolean): void {
  if (isGrowing && travel && !recipe.integration.range) {
    const cause = 'The detector moves, so it is not yet known how far its frames will reach. Give the radial range.';
    throw new FiducialError('bad-option', cause, { setting: 'integration' });
  }
  if (!travel || !recipe.background.enabled) return;
  const message = `${series.source}: the detector moves from frame to frame, so no one background suits them all.`;
  throw new FiducialError('bad-option', `${message} Integrate its scan too, and subtract the patterns.`, {
    setting: 'background',
  });
}

/** The counts of bins in the result are not those of all the patterns. A `PatternTally` gives those. */
export async function integrateMoving(job: IntegrationJob, travel: Travel, groups: Group[]): Promise<Patterns> {
  const all = emptyPatterns(job.matrix, groups.length);
  const jobAt = async (frame: number): Promise<IntegrationJob | undefined> => {
    job.signal?.throwIfAborted();
    const prepared = await travel.at(frame);
    const matrix = await matrixLike(job.matrix, prepared);
    return matrix && { ...job, prepared, matrix, onProgress: undefined };
  };
  const keep = (first: number, patterns: Patterns): void => {
    for (const name of planes) all[name].set(patterns[name], first * cellsOf(job.matrix));
    all.emptyFrames += patterns.emptyFrames - patterns.count.length / cellsOf(job.matrix);
    all.saturatedFrames += patterns.saturatedFrames;
  };
  const stays = (frames: number[]): boolean => stopsOf(travel, frames).length === 1;

  const total = groups.flat().length;
  let [next, done] = [0, 0];
  for (let group = groups[0]; group; group = groups[next]) {
    const first = next++;
    if (stays(group)) {
      while (next < groups.length && stays([group[0], ...(groups[next] ?? [])])) next++;
      const [still, here] = [groups.slice(first, next), await jobAt(group[0])];
      if (here) keep(first, await integrateAtRest(here, still));
      job.onProgress?.((done += still.flat().length), total);
      continue;
    }
    const carried = new Float64Array(sumsInBin * cellsOf(job.matrix));
    let soFar: Patterns | undefined;
    for (const stop of stopsOf(travel, group)) {
      const here = await jobAt(stop[0]);
      if (here) soFar = await integrateAtRest(here, [stop], carried);
      job.onProgress?.((done += stop.length), total);
    }
    if (soFar) keep(first, soFar);
  }
  return all;
}
