import { FiducialError } from '../../../model/errors.ts';
import { formatRanges, rangesOf, withoutRanges } from '../../../model/frame-ranges.ts';
import type { Recipe } from '../../../model/recipe.ts';
import type { FrameRange } from '../../../model/recipe/maps.ts';
import { selectFrames, type FrameSelection, type Series } from './series.ts';

/** The frames of a range that have data and are not left out. There is at least one. */
export function keptFrames(series: Series, range: Recipe['series']['frames'], leftOut: FrameRange[]): FrameSelection {
  const whole = selectFrames(series, range);
  const beyond = leftOut.filter(({ start }) => start >= series.frames);
  if (beyond.length > 0) {
    const cause = `the frames ${formatRanges(beyond)} cannot be left out of a series that runs from 0 to ${series.frames - 1}`;
    throw new FiducialError('bad-option', `${series.source}: ${cause}.`);
  }
  if (leftOut.length === 0) return whole;
  const parts = withoutRanges(rangesOf(whole.indices), leftOut).map((kept) => selectFrames(series, kept));
  if (parts.length === 0) throw new FiducialError('bad-option', `${series.source}: every frame is left out.`);
  return {
    plan: { ...whole.plan, stretches: parts.flatMap(({ plan }) => plan.stretches) },
    indices: parts.flatMap(({ indices }) => indices),
    missing: whole.missing,
  };
}

export function requireFrames(series: Series, { indices }: FrameSelection, least: number, purpose: string): void {
  if (indices.length >= least) return;
  const given = indices.length === 1 ? 'one frame is' : `${indices.length} frames are`;
  throw new FiducialError('bad-option', `${series.source}: ${given} too few for ${purpose}, which needs ${least}.`);
}
