// Whether the parts of a merge hold each frame once.
import { FiducialError } from '../../model/errors.ts';
import { conflict, type Notice } from '../../model/notice.ts';
import type { FrameRange } from '../../model/recipe/maps.ts';

export const framesInWords = ({ start, end }: FrameRange): string =>
  end - start === 1 ? `frame ${start}` : `frames ${start} to ${end - 1}`;

const remedy = ({ start, end }: FrameRange): Pick<Notice, 'setting' | 'value'> => ({
  setting: 'frames',
  value: `${start}:${end}`,
});

/** The parts must be in the order of their frames. */
export function requireNoOverlap(parts: { file: string; range: FrameRange }[]): void {
  parts.forEach(({ file, range }, i) => {
    const before = parts[i - 1];
    if (!before || range.start >= before.range.end) return;
    const shared = { start: range.start, end: Math.min(range.end, before.range.end) };
    const message = `${before.file} and ${file} overlap: both hold ${framesInWords(shared)}.`;
    throw new FiducialError('bad-option', message, remedy(shared));
  });
}

export const gapConflict = (gap: FrameRange, noun: 'part' | 'partial'): Notice =>
  conflict(
    'partials',
    `There is a gap: no ${noun} holds ${framesInWords(gap)}. Make a ${noun} of it too.`,
    remedy(gap),
  );

/** `differing` names what they differ in. */
export function requireMergeable(first: string, other: string, differing: string[]): void {
  if (differing.length === 0) return;
  const cause = `their recipes do not match. They differ in ${differing.join(' and ')}`;
  throw new FiducialError('bad-recipe', `${first} and ${other} cannot be merged: ${cause}.`);
}
