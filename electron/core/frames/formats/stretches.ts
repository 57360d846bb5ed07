import type { FrameStretch } from '../../base/native/file-types.ts';
import type { Images, Stretch, UncheckedStretch } from './format.ts';

export const isUnchecked = (stretch: Stretch): stretch is UncheckedStretch => 'check' in stretch;

/** The stretch itself, or that of the first panel of a stack, which tells how the others are stored. */
export function leadingStretch(stretch: FrameStretch): FrameStretch {
  return (stretch.source.kind === 'stack' && stretch.source.panels.find((panel) => panel !== null)) || stretch;
}

/** Splits a stretch round the frames that have no data. `reasons` counts frames from the stretch's start. */
export function stretchesByReason(stretch: FrameStretch, reasons: Map<number, string>): Stretch[] {
  if (reasons.size === 0) return [stretch];
  const stretches: Stretch[] = [];
  for (let start = 0, end = 1; start < stretch.count; start = end++) {
    const missing = reasons.get(start);
    while (end < stretch.count && reasons.get(end) === missing) end++;
    stretches.push(
      missing ? { count: end - start, missing } : { ...stretch, first: stretch.first + start, count: end - start },
    );
  }
  return stretches;
}

/** Changes each stretch that has data, and each that an unchecked one will turn out to hold. */
export function mapStretches(stretches: Stretch[], change: (stretch: FrameStretch) => FrameStretch): Stretch[] {
  return stretches.map((stretch) => {
    if (!isUnchecked(stretch)) return 'missing' in stretch ? stretch : change(stretch);
    const check = (): ReturnType<UncheckedStretch['check']> => {
      const found = stretch.check();
      return { ...found, stretches: mapStretches(found.stretches, change) };
    };
    return { ...stretch, check };
  });
}

/** Joins a stretch to the last one where it goes on from there. */
function append(stretches: Stretch[], stretch: Stretch): void {
  const last = stretches.at(-1);
  const goesOn =
    last &&
    ('source' in last && 'source' in stretch
      ? last.source === stretch.source && last.first + last.count === stretch.first
      : 'missing' in last && 'missing' in stretch && last.missing === stretch.missing);
  if (goesOn) stretches[stretches.length - 1] = { ...last, count: last.count + stretch.count };
  else stretches.push(stretch);
}

/**
 * Checks the stretches that hold any of the frames `start` to `end - 1`, and gives what that brought to light.
 * With `numbers`, it also checks each earlier one whose length is in doubt.
 */
export function checkStretches(
  stretches: Stretch[],
  start = 0,
  end = Infinity,
  numbers = false,
): Required<Pick<Images, 'stretches' | 'linkedFiles' | 'sideFiles' | 'notices'>> {
  const result: ReturnType<typeof checkStretches> = { stretches: [], linkedFiles: [], sideFiles: [], notices: [] };
  let position = 0;
  const isNeeded = ({ count, isCountSure }: UncheckedStretch): boolean =>
    position + count > start || (numbers && !isCountSure?.());
  const visit = (stretch: Stretch): void => {
    if (isUnchecked(stretch) && position < end && isNeeded(stretch)) {
      const { stretches: found, linkedFiles = [], sideFiles = [], notices = [] } = stretch.check();
      for (const file of linkedFiles) result.linkedFiles.push(file);
      result.sideFiles.push(...sideFiles);
      for (const notice of notices) result.notices.push(notice);
      found.forEach(visit);
    } else {
      append(result.stretches, stretch);
      position += stretch.count;
    }
  };
  stretches.forEach(visit);
  return result;
}
