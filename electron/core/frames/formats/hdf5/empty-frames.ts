// A frame that has its room in the file but was never written holds only the fill value. So does a real frame without counts.
import type { FrameStretch, Hdf5File, Hdf5Storage } from '../../../base/native/file-types.ts';
import type { Stretch } from '../format.ts';
import { stretchesByReason } from '../stretches.ts';

export const emptyReason = 'they hold only the fill value, unlike the other frames, and are taken as never written';

/** Chance leaves none of so many samples at the fill value once in 10¹⁴ frames. */
const leastWritten = 32;
/** Of the samples. Frames with fewer may be single events, between which real frames are empty. */
const denseShare = 0.05;
const framesSampled = 8;

export interface Probed extends Pick<Hdf5Storage, 'spareRoom' | 'fillsWithZeros'> {
  opened: Hdf5File;
  source: Extract<FrameStretch['source'], { kind: 'hdf5' }>;
  /** Of one frame. */
  samples: number;
  /** Whether the frames are of several kinds in turn, of which one may always be empty. */
  areMixed: boolean;
}

const steps = (count: number): number[] => Array.from({ length: count }, (_, at) => at);

/** The frames that are empty where the others show that no real frame is. `end` is that of the dataset's room. */
function emptyFrames(probed: Probed, from: number, end: number): number[] {
  const { opened, source, samples, spareRoom, fillsWithZeros, areMixed } = probed;
  const { dataset, frameAxes, start, step } = source;
  const counts = (first: number, count: number, enough: number): Uint32Array =>
    opened.countWritten({ dataset, frameAxes, first: start + first * step, step, count, enough });
  // A frame that cannot be read shows nothing.
  const written = (frame: number, enough: number): number => counts(frame, 1, enough)[0] ?? 1;
  const sure = Math.min(leastWritten, samples);
  const sampled = [...new Set(steps(framesSampled).map((at) => Math.floor((at * end) / framesSampled)))];

  const dense = Math.max(sure, Math.ceil(denseShare * samples));
  let witnesses = 0;
  const isDense = (frame: number): boolean => {
    const count = written(frame, dense);
    witnesses += Number(count > 0);
    return count === 0 || count >= dense;
  };
  if (spareRoom === 'anywhere' && !areMixed && sampled.every(isDense) && witnesses > 0) {
    const each = counts(from, end - from, sure);
    const empty = steps(each.length).flatMap((at) => (each[at] === 0 ? from + at : []));
    const beside = empty.flatMap((frame) => [frame - 1, frame + 1].filter((at) => each[at - from]));
    if (each.some((count) => count > 0 && count < sure) || !beside.every(isDense)) return [];
    // A series may well begin before the shutter opens.
    const hasBegun = !fillsWithZeros || counts(0, from, 1).some(Boolean);
    const begin = hasBegun ? from : from + each.findIndex(Boolean);
    return begin < from ? [] : empty.filter((frame) => frame >= begin);
  }

  if (written(end - 1, 1) > 0) return [];
  const levels = sampled.map((frame) => written(frame, sure));
  const lastSeen = levels.findLastIndex(Boolean);
  if (lastSeen < 0 || levels.slice(0, lastSeen + 1).some((count) => count < sure)) return [];
  let first = end - 1;
  for (let span = 1, found = -1; found < 0; span = Math.min(4 * span, first)) {
    const each = counts(first - span, span, 1);
    if (each.length === 0) return [];
    found = each.findLastIndex(Boolean);
    first -= span - found - 1;
  }
  const before = counts(Math.max(0, first - framesSampled), Math.min(first, framesSampled), sure);
  return before.every((count) => count >= sure) ? steps(end - first).map((at) => first + at) : [];
}

/** Splits a dataset's last stretch round the frames that were never written, as far as their content shows it. */
export function withoutEmptyFrames(stretch: FrameStretch, probed: Probed): Stretch[] {
  const { file, first, count } = stretch;
  // One pixel, or a few, are empty by chance.
  const empty = probed.samples < 4 ? [] : emptyFrames(probed, first, first + count);
  const reason = `${file}: ${emptyReason}`;
  return stretchesByReason(stretch, new Map(empty.map((frame) => [frame - first, reason])));
}
