import { basename } from 'node:path';
import { isGuess, reversedAxes } from '../../../model/geometry/detector.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import { groupsAround } from '../../../model/geometry/parts.ts';
import { poniOf } from '../../../model/geometry/poni.ts';
import { note, warning, type Notice } from '../../../model/notice.ts';
import type { Header } from '../../../model/series.ts';

export const differ = (a: number, b: number, tolerance: number): boolean =>
  Math.abs(a - b) > tolerance * Math.max(a, b);
const micrometres = (metres: number): number => Number((metres * 1e6).toPrecision(6));

export function orientationNotices({ detector: { orientation, orientationSource }, source }: Geometry): Notice[] {
  const details = { file: source, setting: 'flipPoniRows' } as const;
  if (orientationSource === 'found') {
    const way = reversedAxes({ orientation }).rows ? 'flipped, as Dioptas has them' : 'in file order';
    const text = `states no orientation. The frames' rings showed that its rows are ${way} (orientation ${orientation}).`;
    return [note('orientation-found', text, details)];
  }
  if (!isGuess(orientationSource)) return [];
  const text =
    'states no orientation, and no rings have settled it, so rows are assumed to be in file order, as in pyFAI. ' +
    'A PONI from an older Dioptas needs its rows flipped.';
  return [warning('orientation-assumed', text, details)];
}

/** A geometry that is all one group, such as ff1, on frames that are named for its neighbour. */
export function otherPartNotices({ detector, source }: Geometry, frames: string): Notice[] {
  const [group = '', ...others] = new Set(detector.panels.map((panel) => groupsAround(detector, panel).at(-1)));
  const [, word, number] = /^([a-z]+)_?(\d+)$/i.exec(group) ?? [];
  if (others.length > 0 || word === undefined) return [];
  const named = [...basename(frames).matchAll(new RegExp(`(?<![a-z])${word}_?(\\d+)`, 'gi'))];
  if (named.length === 0 || named.some(([, own]) => Number(own) === Number(number))) return [];
  const text = `is used for its part ${group}, but the frames are named for ${named[0]?.[0]}.`;
  return [warning('part-chosen', text, { file: source, setting: 'geometry' })];
}

export function geometryNotices(geometry: Geometry, { pixelHeight, pixelWidth }: Header): Notice[] {
  const { source, pixel1, pixel2 } = poniOf(geometry);
  const notices = orientationNotices(geometry);
  if (
    pixelHeight &&
    pixelWidth &&
    (differ(pixelHeight.value, pixel1, 0.01) || differ(pixelWidth.value, pixel2, 0.01))
  ) {
    notices.push(
      warning(
        'pixel-size-differs',
        `has pixels of ${micrometres(pixel1)} × ${micrometres(pixel2)} µm, but the frames' header says ` +
          `${micrometres(pixelHeight.value)} × ${micrometres(pixelWidth.value)} µm.`,
        { file: source },
      ),
    );
  }
  return notices;
}
