import type { FrameRange } from './recipe/maps.ts';

/** In order, with those that touch joined and the empty ones dropped. */
export function joinRanges(ranges: FrameRange[]): FrameRange[] {
  const joined: FrameRange[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (start < end) joined.push({ start, end });
  }
  return joined;
}

export const rangesOf = (frames: number[]): FrameRange[] =>
  joinRanges(frames.map((start) => ({ start, end: start + 1 })));

/** What is left of `ranges` without the frames of `removed`. */
export function withoutRanges(ranges: FrameRange[], removed: FrameRange[]): FrameRange[] {
  const holes = joinRanges(removed);
  return joinRanges(ranges).flatMap(({ start, end }) => {
    const inside = holes.filter((hole) => hole.end > start && hole.start < end);
    const starts = [start, ...inside.map((hole) => hole.end)];
    return joinRanges(starts.map((from, i) => ({ start: from, end: inside[i]?.start ?? end })));
  });
}

export const framesIn = (ranges: FrameRange[]): number => ranges.reduce((sum, { start, end }) => sum + end - start, 0);

export const holdsFrame = (ranges: FrameRange[], frame: number): boolean =>
  ranges.some(({ start, end }) => frame >= start && frame < end);

/** As `parseRanges` reads them: 0:120,517. */
export function formatRanges(ranges: FrameRange[]): string {
  return ranges.map(({ start, end }) => (end === start + 1 ? `${start}` : `${start}:${end}`)).join(',');
}

export const rangesAdvice = 'Write frames and ranges such as 0:120,517, where A:B is frames A to B-1.';

/** Undefined if the text is no list of frames and ranges. */
export function parseRanges(text: string): FrameRange[] | undefined {
  const ranges: FrameRange[] = [];
  for (const item of text.split(/[\s,]+/).filter(Boolean)) {
    const [, start, end] = /^(\d{1,9})(?::(\d{1,9}))?$/.exec(item) ?? [];
    const range = { start: Number(start), end: end === undefined ? Number(start) + 1 : Number(end) };
    if (!(range.start < range.end)) return undefined;
    ranges.push(range);
  }
  return joinRanges(ranges);
}
