// Patterns as work that can be done in parts, and what is said of all of them when it has been.
import { deflateSync, inflateSync } from 'node:zlib';
import type { Device } from '../../../model/devices.ts';
import type { IntegrationResult } from '../../base/native/integration.ts';
import type { Prepared } from '../../correct/prepared.ts';
import type { Divisible } from '../../parts/course.ts';
import { guessSeconds, slownessOf } from '../../parts/guess-seconds.ts';
import type { Group } from './groups.ts';
import { cellsOf, type Matrix } from './matrix.ts';
import { stopsOf } from './stops.ts';

/** As native code has them. A bin may have been both, in different frames. */
export const BinState = { filled: 1, saturated: 2 };

/** What one part found. */
export interface PartGaps extends Pick<IntegrationResult, 'emptyFrames' | 'saturatedFrames'> {
  packedStates: Uint8Array;
}

export const gapsOfPart = (
  { emptyFrames, saturatedFrames }: Omit<PartGaps, 'packedStates'>,
  binStates: Uint8Array,
): PartGaps => ({ emptyFrames, saturatedFrames, packedStates: deflateSync(binStates, { level: 1 }) });

export function binCountsOf(states: Uint8Array): Pick<IntegrationResult, 'emptyBins' | 'saturatedBins'> {
  let [emptyBins, saturatedBins] = [0, 0];
  for (const state of states) {
    if (state === 0) emptyBins++;
    else if (state & BinState.saturated) saturatedBins++;
  }
  return { emptyBins, saturatedBins };
}

export function gapsOfAll(parts: PartGaps[]): IntegrationResult {
  let states: Uint8Array | undefined;
  for (const { packedStates } of parts) {
    const own = inflateSync(packedStates);
    states = states?.map((state, bin) => state | (own[bin] ?? 0)) ?? own;
  }
  const sumOf = (name: 'emptyFrames' | 'saturatedFrames'): number => parts.reduce((sum, part) => sum + part[name], 0);
  const frames = { emptyFrames: sumOf('emptyFrames'), saturatedFrames: sumOf('saturatedFrames') };
  return { ...binCountsOf(states ?? new Uint8Array()), ...frames };
}

export function patternWork(
  { prepared, matrix, devices }: { prepared: Prepared; matrix: Matrix; devices: Partial<Pick<Device, 'kind'>>[] },
  groups: Group[],
  filesWritten = 0,
): Divisible {
  const { series, recipe, travel } = prepared;
  const { clip, combine } = recipe.integration;
  const before = new Uint32Array(groups.length + 1);
  groups.forEach(({ length }, unit) => (before[unit + 1] = (before[unit] ?? 0) + length));
  const frames = before[groups.length] ?? 0;
  const slowness = clip.enabled ? slownessOf.clipping : 1;
  const bytesWritten = 16 * groups.length * cellsOf(matrix);
  const positions = travel ? stopsOf(travel, groups.flat()).length : 0;
  const [start, size] = [recipe.series.frames?.start ?? 0, typeof combine === 'number' ? combine : 1];
  return {
    prepared,
    units: groups.length,
    framesBefore: (unit) => before[unit] ?? frames,
    startOf: (unit) => start + size * Math.floor(((groups[unit]?.[0] ?? start) - start) / size),
    seconds:
      guessSeconds(series, devices, { frames, slowness, bytesWritten, filesWritten }) +
      guessSeconds(series, [], { frames: positions, slowness: slownessOf.newPosition }),
    indivisible: combine === 'all' ? 'a pattern that combines all the frames' : undefined,
    shared: travel && matrix,
  };
}
